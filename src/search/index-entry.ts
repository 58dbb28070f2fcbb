import type { Context } from "../config/context.js";
import { memoize } from "../core/memoize.js";
import { redact } from "../core/redact/redact.js";
import { MONTHS } from "../core/time.js";
import { isTrunk, ticketsIn } from "../vault/branch-names.js";
import { readDate } from "../vault/dates.js";
import { saysWrong } from "../vault/feedback.js";
import { isMementoVault } from "../vault/identity.js";
import { isLogseqBackup } from "../vault/logseq.js";
import { type Note, parseNote } from "../vault/note.js";
import { ARCHIVE, stemOf } from "../vault/paths.js";
import { projectOfNote } from "../vault/project.js";
import { stampOf, statNote } from "./changes.js";
import { type NoteRole, roleOf } from "./note-role.js";
import type { NoteTerms } from "./postings.js";
import { previewOf, withoutComments } from "./preview.js";
import { readForIndex } from "./read-for-index.js";
import { contentTerms, termsByWords } from "./terms.js";
import { withholding } from "./withheld.js";

/** An entry is all that the index keeps of one file. Every text in it but the path is redacted. */
export interface IndexEntry extends Omit<Note, "id" | "body" | "date" | "validityContext"> {
  /** This is set only when the path itself holds a secret. */
  redactedPath?: string;
  stamp: string;
  role: NoteRole;
  created: number;
  modified: number;
  preview: string;
  terms: NoteTerms;
}

/** Only a note's own words are searched, not the notes that it or a session's line lists, or the addresses behind its links. */
function searchableText(body: string, title: string, isLog: boolean): string {
  const text = withoutComments(body).trimStart();
  return (text.startsWith(`# ${title}`) ? text.slice(title.length + 2) : text)
    .replace(/^## Related[ \t]*\r?\n(?:[ \t]*(?:- \[\[.*\]\].{0,12})?\r?(?:\n|$(?![\s\S]))){0,200}/m, "")
    .replace(/ · \[\[[^[\]\n]{1,500}\]\]/g, (link) => (isLog ? "" : link))
    .replace(/^## Evidence[ \t]*$/m, "")
    .replace(/\]\(https?:[^)\s]{0,500}\)/g, "]");
}

/** The month is indexed so that "the outage in March 2026" finds a note of that month. */
function monthOf(time: number | undefined): string {
  return time === undefined ? "" : `${MONTHS[new Date(time).getMonth()]} ${new Date(time).getFullYear()}`;
}

function termsOf(note: Note): NoteTerms {
  const titles = [note.title, ...note.aliases, ...note.triggers.cues].map((title) =>
    termsByWords(title)
      .map((word) => word.join("_"))
      .join(" "),
  );
  const folder = note.path.slice(0, note.path.lastIndexOf("/") + 1).replace(/^(?:notes|archive)\//, "");
  const labels = contentTerms([...note.tags, folder].join(" "));
  const titleTerms = new Set(contentTerms(note.title));
  const nameTerms = contentTerms(stemOf(note.path).replaceAll("-", " ")).filter((term) => !titleTerms.has(term));
  const branch = note.branch && !isTrunk(note.branch) ? [note.branch, ...ticketsIn(note.branch)] : [];
  const about = [note.validityContext, ...note.files, ...branch, note.ticket, monthOf(note.date)];
  const text = [searchableText(note.body, note.title, note.path.startsWith("fleeting/")), ...about].join("\n");
  return {
    titles: titles.join("\n"),
    labels: [...new Set(labels)].join(" "),
    body: contentTerms(text).concat(nameTerms).join(" "),
  };
}

/** The note loses the links and inline tags that only its private passages hold. */
function withoutPrivateParts(note: Note, publicBody: string): Note {
  if (publicBody === note.body) return note;
  const [whole, shown] = [parseNote(note.path, `\n${note.body}`, true), parseNote(note.path, `\n${publicBody}`, true)];
  const publicOnes = (field: "links" | "tags"): string[] => {
    const [inBody, inPublic] = [new Set(whole[field]), new Set(shown[field])];
    return note[field].filter((item) => inPublic.has(item) || !inBody.has(item));
  };
  return { ...note, links: publicOnes("links"), tags: publicOnes("tags") };
}

function redacted(note: Note, redactShort: (text: string) => string): Note {
  const one = (text: string | undefined): string | undefined => text && redactShort(text);
  const each = (texts: string[]): string[] => texts.map(redactShort);
  const { cues, onCommand, onEdit, onError } = note.triggers;
  const body = redact(note.body);
  const { links, tags } = withoutPrivateParts(note, body);
  return {
    ...note,
    title: redact(note.title),
    validityContext: one(note.validityContext),
    type: one(note.type),
    source: one(note.source),
    branch: one(note.branch),
    notOn: one(note.notOn),
    ticket: one(note.ticket),
    triggers: {
      ...note.triggers,
      cues: each(cues),
      onCommand: each(onCommand),
      onEdit: each(onEdit),
      onError: each(onError),
    },
    sessionId: one(note.sessionId),
    importedFrom: one(note.importedFrom),
    problem: one(note.problem),
    tags: each(tags),
    aliases: each(note.aliases),
    files: each(note.files),
    supersedes: each(note.supersedes),
    supersededBy: one(note.supersededBy),
    conflictsWith: each(note.conflictsWith),
    // A filter knows a wrong note by how its doubts begin.
    doubts: each(note.doubts).sort((a, b) => Number(saysWrong(b)) - Number(saysWrong(a))),
    feedback: note.feedback.map(({ day, verdict, by, situation }) => ({ day, verdict, by, situation: one(situation) })),
    links: each(links),
    body,
  };
}

/** The returned function reads a file of the vault for the index, and gives undefined when the file is gone. */
export function entryReader(context: Context): (path: string) => IndexEntry | undefined {
  const inMementoVault = isMementoVault(context);
  const whyWithheld = withholding(context);
  // Tags, types and projects repeat from note to note.
  const redactShort = memoize(redact);
  const projectName = memoize((written) => {
    try {
      return redact(projectOfNote(context, written)).toLowerCase();
    } catch {
      return redact(written).toLowerCase();
    }
  });
  return (path) => {
    // The stat comes before the read, so that an edit in between shows as a change next time.
    const stats = statNote(context.vault, path);
    if (!stats?.isFile() || isLogseqBackup(path)) return undefined;
    const note = redacted(readForIndex(context.vault, path), redactShort);
    const { body, ...properties } = note;
    const redactedPath = redact(path);
    const isRetired = note.archivedOn !== undefined && path.startsWith(ARCHIVE);
    const ownRole = isRetired ? "retired" : roleOf(path, note.type, inMementoVault);
    const role = whyWithheld(path) ? "withheld" : ownRole;
    // An import writes the logs of past days today.
    const logged = ownRole === "structure" && path.startsWith("fleeting/") ? readDate(stemOf(path)) : undefined;
    const date = note.date ?? (typeof logged === "number" ? logged : undefined);
    return {
      ...properties,
      project: note.project && projectName(note.project),
      redactedPath: redactedPath === path ? undefined : redactedPath,
      stamp: stampOf(stats),
      role,
      created: Math.round(date ?? Math.min(stats.birthtimeMs || stats.mtimeMs, stats.mtimeMs)),
      modified: Math.round(stats.mtimeMs),
      preview: previewOf(body),
      terms: termsOf({ ...note, path: redactedPath }),
    };
  };
}
