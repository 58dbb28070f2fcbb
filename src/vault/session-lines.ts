import { cut, oneLine } from "../core/text.js";
import { linkTarget, WIKILINK } from "./links.js";
import { asInlineText, fromInlineText } from "./plain-text.js";

/*
 * A daily log has one line for each session, and its project's page has another:
 *
 *   - 14:05 `ID` [[project]] (branch) — 6 exchanges, 2 files edited — Summary. · [[note|Title]] · [[other|Title]]
 *   - 2026-12-01 `ID` — Summary. (6 exchanges, 2 files edited)
 */

export interface NoteLink {
  /** This is the link's target: a note's name, or its path without `.md`. */
  name: string;
  title: string;
}

/** Every text is plain, with no Markdown escapes. */
export interface LoggedSession {
  day: string;
  /** This is the local time as HH:MM, or empty if the person took it out. */
  time: string;
  id: string;
  project?: string;
  branch?: string;
  counts: string;
  summary: string;
  notes: NoteLink[];
}

const TITLE_CHARS = 120;

export const dailyLogPath = (day: string): string => `fleeting/${day}.md`;

/** The folder is named, since the person may have daily notes of their own. */
export const dayLink = (day: string): string => `[[fleeting/${day}|${day}]]`;

export const dayOfLog = (path: string): string | undefined => /^fleeting\/(\d{4}-\d\d-\d\d)\.md$/.exec(path)?.[1];

export const linkLabel = (title: string): string => cut(oneLine(title.replaceAll("`", "")), TITLE_CHARS);

/** Obsidian shows a backslash in a link's text, so what would end the link or open other syntax is replaced. */
export function formatNoteLink({ name, title }: NoteLink): string {
  const text = linkLabel(title)
    .replaceAll("[", "(")
    .replaceAll("]", ")")
    .replace(/[|\\]/g, "/")
    .replace(/(?<=[<%$])(?=[^\s\d])/g, "\u2060");
  return text && text !== name ? `[[${name}|${text}]]` : `[[${name}]]`;
}

/** The story is the end of a line: the summary, and then the links. */
function formatStory(summary: string, notes: NoteLink[]): string {
  return [asInlineText(summary), ...notes.map(formatNoteLink)].filter(Boolean).join(" · ");
}

/** `link` is the link to the project's page, as `projectLink` gives it. */
export function formatSessionLine(session: Omit<LoggedSession, "day" | "project">, link: string): string {
  const { time, id, branch, counts, summary, notes } = session;
  const where = link + (branch ? ` (${asInlineText(branch)})` : "");
  return [`- ${time} \`${id}\` ${where}`, asInlineText(counts), formatStory(summary, notes)]
    .filter(Boolean)
    .join(" — ");
}

function readLink(inside: string): NoteLink {
  const name = linkTarget(inside);
  const title = /\|(.*)/.exec(inside)?.[1]?.replaceAll("\u2060", "").trim();
  return { name, title: title || name };
}

const LINK = new RegExp(`(?<lead> · |^)?(?<!(?<!\\\\)\\\\)${WIKILINK.source}`, "g");

/** A link that the person put in the middle of a sentence is one of the notes, and its title stays in the sentence. */
export function parseStory(story: string): Pick<LoggedSession, "summary" | "notes"> {
  const notes: NoteLink[] = [];
  let summary = "";
  let done = 0;
  for (const { 0: whole, 3: inside = "", index, groups } of story.matchAll(LINK)) {
    const link = readLink(inside);
    const rest = story.slice(index + whole.length);
    const isListed = groups?.lead === " · " || (groups?.lead === "" && (rest === "" || rest.startsWith(" · ")));
    if (!notes.some(({ name }) => name === link.name)) notes.push(link);
    summary += fromInlineText(story.slice(done, index)) + (isListed ? "" : link.title);
    done = index + whole.length;
  }
  return { summary: (summary + fromInlineText(story.slice(done))).trim(), notes };
}

/* People change the bullet, tick the line off, indent it, or take out the time. The id is what makes it a session's. */
const OPENING = /^\uFEFF?[ \t]*[-*+] +(?:\[.\] +)?(?:(?:(\d?\d:\d\d)|(\d{4}-\d\d-\d\d)) +)?`([^`\n]+)`/;
/** memento-vault wrote a folder where we write a link. */
const PLACE =
  /^ *(?:\[\[([^[\]\n]+)\]\]|([/~](?:.*?(?=(?: \([^()]*\))? — )|\S*)))?(?: *\((.*?)\)(?= +[—–-] |$))?(?: *[—–-]? *)/;
const COUNTS = /^\d+ (?:exchange|prompt|file)s?\b[^—]{0,40}$/;
/** In place of counts, a reported session has its agent's name. */
const AGENT = /^\S+(?: \S+)?(?:, \d+ files? edited)?$/;
const BRACKETS_AT_END = / \([^()]*\)$/;

/** The texts are as the line has them, with their escapes. The line is `before`, `story` and `after` together. */
export interface LineParts {
  id: string;
  /** This is the start of the line, up to the end of the id. */
  opening: string;
  /** A line on a project's page has a day, and one in a daily log has a time. The other is empty. */
  day: string;
  time: string;
  /** This is the target of the link to the project, or memento-vault's folder. */
  place?: string;
  branch?: string;
  counts: string;
  before: string;
  story: string;
  after: string;
}

function splitLogLine(rest: string): Pick<LineParts, "place" | "branch" | "counts" | "story" | "after"> {
  const [whole = "", link, folder, branch] = PLACE.exec(rest) ?? [];
  const fields = rest.slice(whole.length).split(" — ");
  const [first = ""] = fields;
  const counts = COUNTS.test(first) || (fields.length > 1 && AGENT.test(first)) ? (fields.shift() ?? "") : "";
  return { place: link ? linkTarget(link) : folder, branch, counts, story: fields.join(" — "), after: "" };
}

function splitPageLine(rest: string): Pick<LineParts, "counts" | "story" | "after"> {
  const text = rest.replace(/^(?: —)? ?/, "");
  const after = BRACKETS_AT_END.exec(text)?.[0];
  if (after) return { counts: after.slice(2, -1), story: text.slice(0, -after.length), after };
  return COUNTS.test(text) ? { counts: text, story: "", after: "" } : { counts: "", story: text, after: "" };
}

/** This reads a line of either kind, whether ours or memento-vault's. The result is undefined for any other line. */
export function splitSessionLine(line: string): LineParts | undefined {
  const [opening, time = "", day = "", id] = OPENING.exec(line) ?? [];
  if (!opening || !id) return undefined;
  const text = line.trimEnd();
  const parts = (day ? splitPageLine : splitLogLine)(text.slice(opening.length));
  if (!day && !time && !("place" in parts && parts.place)) return undefined;
  const before = text.slice(0, text.length - parts.story.length - parts.after.length);
  const after = parts.after + line.slice(text.length);
  return { ...parts, id, opening, day, time: time.replace(/^\d:/, "0$&"), before, after };
}

export const sessionOfLine = (line: string): string | undefined => splitSessionLine(line)?.id;

/** A person may have written after the counts. The result is NaN for a line without any, such as a reported session's. */
export const exchangesOf = ({ counts, story }: LineParts): number =>
  Number((/^(\d+) exchanges?\b/.exec(counts) ?? /(?:^| \()(\d+) exchanges?\b/.exec(story))?.[1]);

/**
 * People keep dated lists too, which may open with a word in backticks. Where a line has no exchanges, memento-vault's
 * has a UUID, and a reported session's names its agent.
 */
export const looksLogged = (parts: LineParts): boolean =>
  exchangesOf(parts) >= 0 ||
  /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/.test(parts.id) ||
  (/^[\w-]+$/.test(parts.id) && parts.counts !== "" && parts.before.includes(" — "));

/** The person's own dated line may look like a session's, and its first word must not be taken for an id. */
export function loggedSessionOf(line: string): string | undefined {
  const parts = splitSessionLine(line);
  return parts && (parts.time || looksLogged(parts)) ? parts.id : undefined;
}

/** A story's listed links follow its words, each with the separator before it. */
export function splitStory(story: string): { words: string; links: string[] } {
  const end = story.search(/(?:^\[\[[^[\]]+\]\])?(?: · \[\[[^[\]]+\]\])*$/);
  return { words: story.slice(0, end), links: story.slice(end).match(/(?: · )?\[\[[^[\]]+\]\]/g) ?? [] };
}

/** The result is undefined for a line that is not a session's in a daily log. */
export function parseSessionLine(line: string, day: string): LoggedSession | undefined {
  const parts = splitSessionLine(line);
  if (!parts || parts.day || !/^[\w-]{1,80}$/.test(parts.id)) return undefined;
  const { time, id, place, branch, counts, story } = parts;
  return {
    day,
    time,
    id,
    project: place?.split("/").at(-1),
    branch: branch ? fromInlineText(branch) : undefined,
    counts: fromInlineText(counts),
    ...parseStory(story),
  };
}

/** The sessions come in the order of their lines. One that went on for several days has a line in each day's log. */
export function parseDailyLog(text: string, day: string): LoggedSession[] {
  return text.split(/\r?\n/).flatMap((line) => parseSessionLine(line, day) ?? []);
}
