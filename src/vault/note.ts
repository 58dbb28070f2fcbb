import { decodeText } from "../core/decode.js";
import { oneLine } from "../core/text.js";
import { readDate } from "./dates.js";
import { reasonsIn } from "./doubts.js";
import { FEEDBACK_PROPERTY, type Feedback, readFeedback, saysWrong } from "./feedback.js";
import { parseFrontmatter } from "./frontmatter.js";
import { unquote } from "./frontmatter-block.js";
import { findLinks, linkTarget, WIKILINK } from "./links.js";
import { bracketedTags, isLogseqPage, pageName, pageProperties } from "./logseq.js";
import { maskCode } from "./markdown-code.js";
import { readNoteBytes } from "./note-file.js";
import { idOf, nameKey, stemOf } from "./paths.js";
import { fromInlineText } from "./plain-text.js";
import { readTriggers, type Triggers } from "./triggers.js";
import { notOnOf } from "./unmerged.js";

const DATE_KEYS = ["date", "created", "date created", "date_created", "created_at", "creation date"];
const AUTOMATIC_SOURCES = [
  "session",
  "import",
  "offline",
  "inception",
  "snapshot",
  "habit",
  "mcp-capture",
  "mcp-proposal",
];
const INLINE_TAG = /(?<=^|\s)#[\p{L}\p{N}\p{M}\p{Extended_Pictographic}_/-]{1,100}/gu;
/** This matches an indented line that is not a list item. */
const INDENTED_CODE = /^(?: {4}|\t)(?![ \t]*(?:[-*+]|\d+[.)]) ).*/gm;

/** Any Markdown file is read as a note. What the file does not say is undefined. */
export interface Note {
  id: string;
  path: string;
  title: string;
  type?: string;
  tags: string[];
  aliases: string[];
  source?: string;
  /** This says who stated a distilled note: "user" or "agent". */
  statedBy?: string;
  certainty?: number;
  validityContext?: string;
  /** Each link target is a stem, a path or, from memento-vault, a title. */
  supersedes: string[];
  /** This is kept as written: a project's name or, from memento-vault, a folder. `projectOfNote` gives the name. */
  project?: string;
  branch?: string;
  ticket?: string;
  triggers: Triggers;
  files: string[];
  date?: number;
  sessionId?: string;
  /** The note was made from this file of Claude Code's auto memory, as it was at this version. */
  importedFrom?: string;
  importedVersion?: string;
  supersededBy?: string;
  supersededOn?: number;
  conflictsWith: string[];
  /** These later sessions confirmed the note. */
  confirmedBy: string[];
  synthesizedFrom: string[];
  restsOn: string[];
  /** The note is about code of its `branch` that has not reached this one, the trunk. */
  notOn?: string;
  /** Each doubt says why the note may be wrong. */
  doubts: string[];
  doubtfulSince?: number;
  feedback: Feedback[];
  /** `defrag` or `review` archived the note at this time. */
  archivedOn?: number;
  /** A person last approved the note at this time. */
  reviewed?: number;
  /** These are the link targets as written, from the body and the properties. */
  links: string[];
  body: string;
  /** This says what is wrong with the frontmatter. */
  problem?: string;
}

function textOf(value: unknown): string | undefined {
  return (typeof value === "string" && value !== "null" && value !== "~" && oneLine(value)) || undefined;
}

function listOf(value: unknown, separator: RegExp): string[] {
  const items = typeof value === "string" ? value.replace(/^\[(?!\[)(.*)\]$/, "$1").split(separator) : [value].flat(3);
  return items.flatMap((item) => textOf(typeof item === "string" ? unquote(item.trim()) : item) ?? []);
}

/**
 * Every text in a property is collected. YAML reads an unquoted `[[link]]` as a list in a list, so that is put back.
 */
function textsIn(value: unknown, depth = 0): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null || depth > 4) return [];
  const [inner] = Array.isArray(value) && value.length === 1 ? value : [];
  if (Array.isArray(inner) && inner.every((part) => typeof part === "string")) return [`[[${inner.join(", ")}]]`];
  return Object.values(value).flatMap((item) => textsIn(item, depth + 1));
}

/** The first date property that can be read wins. */
function dateOf(properties: Record<string, unknown>): { date?: number; problem?: string } {
  let problem: string | undefined;
  for (const key of DATE_KEYS) {
    const text = textOf(textsIn(properties[key])[0]);
    const date = text ? readDate(linkTarget(text)) : undefined;
    if (typeof date === "number") return { date };
    if (date === "ambiguous") problem ??= `${key}: ${text} could be day first or month first; write it as YYYY-MM-DD`;
  }
  return { problem };
}

function timeOf(value: unknown): number | undefined {
  const time = readDate(textOf(value) ?? "");
  return typeof time === "number" ? time : undefined;
}

function inlineTags(prose: string): string[] {
  if (!/(?:^|\s)#[^\s#]/.test(prose)) return [];
  const text = prose.replace(WIKILINK, "").replace(INDENTED_CODE, "");
  return [...text.matchAll(INLINE_TAG)].map(([tag]) => tag).filter((tag) => !/^#[\d/-]+$/.test(tag));
}

/** Tags ignore case; the first spelling stands. */
function distinctTags(written: string[]): string[] {
  const tags = new Map<string, string>();
  for (const tag of written.map((text) => text.replace(/^#/, ""))) {
    if (tag && !tags.has(nameKey(tag))) tags.set(nameKey(tag), tag);
  }
  return [...tags.values()];
}

function openingHeading(body: string): string | undefined {
  const [, marked, underlined] = /^(?:# +(\S.*)|(\S.*)\r?\n=+[ \t]*(?:\r?\n|$))/.exec(body.trimStart()) ?? [];
  return textOf(marked ?? underlined)?.replace(/ #+$/, "");
}

/** A page of a Logseq graph is named by its file, since a heading there only opens a section. */
export function parseNote(path: string, text: string, isPage = false): Note {
  const { properties: written, body, problem } = parseFrontmatter(text);
  // People capitalise keys; where both spellings are there, the lower-case one stands.
  const lowerCased = Object.entries(written).map(([key, value]) => [key.toLowerCase(), value]);
  const properties: Record<string, unknown> = {
    ...(isPage && pageProperties(body)),
    ...Object.fromEntries(lowerCased),
    ...written,
  };
  const prose = maskCode(body);
  const certainty = Number.parseInt(String(properties.certainty), 10);
  const linksOf = (value: unknown): string[] => listOf(value, /(?<=\]\]"?),/).map(linkTarget);
  const dated = dateOf(properties);
  return {
    id: idOf(path),
    path,
    title: textOf(properties.title) ?? (isPage ? pageName(stemOf(path)) : openingHeading(body)) ?? stemOf(path),
    type: textOf(properties.type),
    tags: distinctTags([
      ...listOf(properties.tags ?? properties.tag, /[,;\s]+/),
      ...inlineTags(prose),
      ...(isPage ? bracketedTags(prose) : []),
    ]),
    aliases: listOf(properties.aliases ?? properties.alias, /,/),
    source: textOf(properties.source),
    statedBy: textOf(properties["stated-by"]),
    certainty: certainty >= 1 && certainty <= 5 ? certainty : undefined,
    validityContext: textOf(properties["validity-context"]),
    supersedes: linksOf(properties.supersedes),
    project: linksOf(properties.project)[0],
    branch: textOf(properties.branch),
    ticket: textOf(properties.ticket),
    triggers: readTriggers(properties),
    files: listOf(properties.files, /,/),
    date: dated.date,
    sessionId: textOf(properties.session_id),
    importedFrom: textOf(properties["imported-from"]),
    importedVersion: textOf(properties["imported-version"]),
    supersededBy: linksOf(properties["superseded-by"])[0],
    supersededOn: timeOf(properties["superseded-on"]),
    conflictsWith: linksOf(properties["conflicts-with"]),
    confirmedBy: listOf(properties["confirmed-by"], /,/),
    synthesizedFrom: linksOf(properties.synthesized_from),
    restsOn: listOf(properties["rests-on"], /\n/),
    notOn: notOnOf(properties),
    doubts: reasonsIn(properties.doubtful).map((doubt) => (saysWrong(doubt) ? fromInlineText(doubt) : doubt)),
    doubtfulSince: timeOf(properties["doubtful-since"]),
    feedback: readFeedback(properties[FEEDBACK_PROPERTY]),
    archivedOn: timeOf(properties["archived-on"]),
    // A box ticked in Obsidian counts too.
    reviewed: timeOf(properties.reviewed) ?? (/^(?:true|yes)$/i.test(String(properties.reviewed)) ? 0 : undefined),
    links: findLinks([prose, ...textsIn(written)].join("\n")),
    body,
    problem: problem ?? dated.problem,
  };
}

/** An unreviewed note was written unattended, and no person has approved it yet. */
export const isUnreviewed = ({ source, reviewed }: Pick<Note, "source" | "reviewed">): boolean =>
  reviewed === undefined && AUTOMATIC_SOURCES.includes(source ?? "");

export function readNoteText(vault: string, path: string): string {
  return decodeText(readNoteBytes(vault, path));
}

export function readNote(vault: string, path: string): Note {
  return parseNote(path, readNoteText(vault, path), isLogseqPage(vault, path));
}

/** A note that cannot be read is skipped, since the index may be a moment behind the files. */
export function readNotes(vault: string, paths: Iterable<string>): Note[] {
  return [...new Set(paths)].flatMap((path) => {
    try {
      return [readNote(vault, path)];
    } catch {
      return [];
    }
  });
}
