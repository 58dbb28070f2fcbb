import { isAbsolute } from "node:path";
import type { Context } from "../../config/context.js";
import { redact } from "../../core/redact/redact.js";
import { withoutHiddenText } from "../../vault/comments.js";
import { linkTarget, WIKILINK } from "../../vault/links.js";
import { splitCode } from "../../vault/markdown-code.js";
import { type Note, readNoteText } from "../../vault/note.js";
import { formatBody, type Properties } from "../../vault/note-text.js";
import { listNotePaths, nameKey, stemOf } from "../../vault/paths.js";
import { projectOfNote } from "../../vault/project.js";
import { findSection } from "../../vault/sections.js";
import { loggedSessionOf } from "../../vault/session-lines.js";
import { triggerProperties } from "../../vault/trigger-properties.js";
import { withoutLocalDetails } from "./local-details.js";

const FILE_LINK = /!?\[([^\]\n]*)\]\((?!(?:https?|mailto):|#)(?:<[^>\n]*>|[^)\n]*)\)/g;
const FILE_LINK_DEFINITION = /^ {0,3}\[[^\]^\n]+\]: (?!https?:|mailto:).*\n?/gm;
const LINK_ITEM = /^[-*+] !?\[\[([^\]]+)\]\].*\n?/gm;

export interface CopyOptions {
  withEvidence: boolean;
  /** The result is the name of the team's note for one of ours, if the team has one. */
  sharedName(target: string): string | undefined;
}

export interface SharedCopy {
  title: string;
  /** Only properties that mean something to another person are included. One that the note lacks is undefined. */
  properties: Properties;
  body: string;
}

function withoutSections(body: string, title: string): string {
  const section = findSection(body, title);
  if (!section) return body;
  const start = body.slice(0, section.start).search(/[^\n]*(?:\n(?:=+|-+)[ \t]*)?$/);
  return withoutSections(body.slice(0, start) + body.slice(section.end), title);
}

/** A link stays only if the team has its note. Even the name of a private one can tell too much. */
function withSharedLinks(prose: string, project: string | undefined, { sharedName }: CopyOptions): string {
  return prose
    .replace(WIKILINK, (link, embed: string, inside: string) => {
      if (inside.startsWith("#")) return link;
      const [target, shown] = [linkTarget(link), /\|(.*)/.exec(inside)?.[1]];
      const name = sharedName(target);
      if (name) return `${embed}[[${name}${/\\?[|#].*/.exec(inside)?.[0] ?? ""}]]`;
      if (project && nameKey(stemOf(target)) === nameKey(project)) return shown ?? project;
      return embed ? "(a private file)" : (shown ?? "(a private note)");
    })
    .replace(FILE_LINK, "$1")
    .replace(FILE_LINK_DEFINITION, "");
}

function withSharedRelated(body: string, { sharedName }: CopyOptions): string {
  const section = findSection(body, "Related");
  if (!section) return body;
  const kept = body
    .slice(section.start, section.end)
    .replace(LINK_ITEM, (item, inside: string) => (sharedName(linkTarget(inside)) ? item : ""));
  return kept.trim() ? body.slice(0, section.start) + kept + body.slice(section.end) : withoutSections(body, "Related");
}

function loggedSessions(vault: string): string[] {
  return listNotePaths(vault)
    .filter((path) => path.startsWith("fleeting/"))
    .flatMap((path) => readNoteText(vault, path).split("\n"))
    .flatMap((line) => loggedSessionOf(line) ?? []);
}

/** The team gets only this much of a note. */
export function sharedCopyOf(context: Context, note: Note, options: CopyOptions): SharedCopy {
  const project = note.project && projectOfNote(context, note.project);
  const files = note.files.filter((file) => !isAbsolute(file) && !/^(?:~|\.\.|[a-z]:)[/\\]/i.test(file));
  const sessionIds = [note.sessionId ?? [], note.confirmedBy, loggedSessions(context.vault)].flat();
  const clean = (part: string): string => {
    const pieces = splitCode(withoutHiddenText(redact(part))).map((piece) =>
      piece.kind === "prose" ? withSharedLinks(piece.text, project, options) : piece.text,
    );
    return withoutLocalDetails(pieces.join(""), { home: context.folders.home, project, files, sessionIds });
  };
  // Private text goes first, since it may span sections.
  const whole = redact(note.body).replaceAll("\r\n", "\n");
  const body = withSharedRelated(options.withEvidence ? whole : withoutSections(whole, "Evidence"), options);
  const list = (items: string[]): string[] | undefined => (items.length > 0 ? items.map(clean) : undefined);
  const superseded = note.supersedes.map(options.sharedName).find(Boolean);
  // A trigger that names something private or local goes whole. Whether a rule is given at every start is the team's call.
  const { cues, onCommand, onEdit, onError } = note.triggers;
  const shared = (items: string[]): string[] => items.filter((item) => clean(item) === item);
  const triggers = triggerProperties({
    cues: cues.length > 0 ? shared(cues) : undefined,
    on_command: shared(onCommand),
    on_edit: shared(onEdit),
    on_error: shared(onError),
  });
  const title = clean(note.title) || "Untitled";
  return {
    title,
    properties: {
      title,
      type: note.type && clean(note.type),
      tags: note.tags.map(clean),
      certainty: note.certainty,
      "validity-context": note.validityContext && clean(note.validityContext),
      supersedes: superseded && `[[${superseded}]]`,
      project: project && clean(project),
      files: list(files),
      ...Object.fromEntries(Object.entries(triggers).filter(([, value]) => value !== undefined)),
      date: note.date === undefined ? undefined : new Date(note.date),
    },
    body: formatBody(clean(body).trim(), [], []),
  };
}
