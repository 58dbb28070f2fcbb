import { cut, oneLine } from "../core/text.js";
import { linkTarget, WIKILINK } from "./links.js";
import { asInlineText, fromInlineText } from "./plain-text.js";

/*
 * A daily log has one line for each session:
 *
 *   - 14:05 `ID` [[project]] (branch) — 6 exchanges, 2 files edited — Summary. · [[note|Title]] · [[other|Title]]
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
export function formatStory(summary: string, notes: NoteLink[]): string {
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
const OPENING = /^\uFEFF?[ \t]*[-*+] +(?:\[.\] +)?(?:(\d?\d:\d\d) +)?`([\w-]{1,80})`(?= |$)/;
/** memento-vault wrote a folder where we write a link. */
const PLACE = /^ *(?:\[\[([^[\]\n]+)\]\]|([/~]\S*))?(?: *\((.*?)\)(?= +[—–-] |$))?/;
const COUNTS = /^\d+ (?:exchange|prompt|file)s?\b[^—]{0,40}$/;

/** The result is undefined for a line that is not a session's. */
export function parseSessionLine(line: string, day: string): LoggedSession | undefined {
  const [opening, time = "", id] = OPENING.exec(line.trimEnd()) ?? [];
  if (!opening || !id) return undefined;
  const afterId = line.trimEnd().slice(opening.length);
  const [place = "", link, folder, branch] = PLACE.exec(afterId) ?? [];
  const project = link ? linkTarget(link) : folder;
  if (!time && !project) return undefined;
  const [first = "", ...others] = afterId
    .slice(place.length)
    .replace(/^ *[—–-]? */, "")
    .split(" — ");
  // In place of counts, a reported session has its agent's name.
  const hasCounts = COUNTS.test(first) || (others.length > 0 && /^\S+(?: \S+)?(?:, \d+ files? edited)?$/.test(first));
  return {
    day,
    time: time.replace(/^\d:/, "0$&"),
    id,
    project: project?.split("/").at(-1),
    branch: branch ? fromInlineText(branch) : undefined,
    counts: hasCounts ? fromInlineText(first) : "",
    ...parseStory((hasCounts ? others : [first, ...others]).join(" — ")),
  };
}

/** The sessions come in the order of their lines. One that went on for several days has a line in each day's log. */
export function parseDailyLog(text: string, day: string): LoggedSession[] {
  return text.split(/\r?\n/).flatMap((line) => parseSessionLine(line, day) ?? []);
}
