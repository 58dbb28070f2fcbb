import { linkTarget } from "../vault/links.js";
import { FORGOTTEN } from "../vault/text-marks.js";
import type { Forgotten } from "../vault/tombstones.js";

/** This matches a line of a daily log or of a project's index, whether ours or memento-vault's. */
const SESSION_LINE = /^- (?:\d\d:\d\d|\d{4}-\d\d-\d\d) `([^`\n]+)`/;
const STORY_IN_LOG = /^(- \d\d:\d\d .*? — .*? — )(.*)()$/;
const STORY_IN_INDEX = /^(- \d{4}-.*? — )(.*)( \([^()]*\))$/;

export const sessionOfLine = (line: string): string | undefined => SESSION_LINE.exec(line)?.[1];

/** A line of a daily log links to its project, where memento-vault's gives the folder. */
export function projectOfLine(line: string): string | undefined {
  const [, link, folder] = /^- \d\d:\d\d `[^`\n]+` (?:(\[\[.*?\]\])|(\/.*?)(?: \([^()]*\))?(?: — |$))/.exec(line) ?? [];
  return link ? linkTarget(link) : folder;
}

/** The story is a summary, or what was asked and how it ended. The links that follow it are not part of it. */
function splitLine(line: string): [before: string, story: string, after: string] | undefined {
  const [, before = "", story, after = ""] = STORY_IN_LOG.exec(line) ?? STORY_IN_INDEX.exec(line) ?? [];
  if (story === undefined) return undefined;
  const end = story.search(/(?:^| · )\[\[|$/);
  return [before, story.slice(0, end), story.slice(end) + after];
}

export const storyOf = (line: string): string[] => splitLine(line)?.[1].split(" → ") ?? [];

/** A link to a forgotten note leaves a session's line without a trace. */
export const withoutNoteLinks = (line: string, isDead: (target: string) => boolean): string =>
  line.replace(/ · (\[\[[^[\]]+\]\])/g, (whole, link: string) => (isDead(linkTarget(link)) ? "" : whole));

/** A link whose label is a forgotten title shows its note's name instead. */
export const withLabelsCensored = (line: string, forgotten: Forgotten): string =>
  line.replace(/\[\[([^[\]|]+)\|([^[\]]+)\]\]/g, (whole, name: string, label: string) =>
    forgotten.censor(label, 0) === label ? whole : `[[${name}]]`,
  );

/** A fork's story may be that of the forgotten session, so it goes whole. Any other loses its forgotten sentences. */
export function withStoryCensored(line: string, forgotten: Forgotten, isFork: boolean): string {
  const [before, story, after] = splitLine(line) ?? [];
  if (!story) return line;
  const parts = isFork ? [FORGOTTEN] : story.split(" → ").map((part) => forgotten.censor(part, 0));
  return `${before}${parts.join(" → ")}${after}`;
}
