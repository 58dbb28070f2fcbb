import type { Item, Section } from "./layout.js";
import { LOG_END, LOG_START } from "./own-lines.js";

/*
 * Hooks, `forget`, sync and every earlier release know a session by the line that was logged, which opens with its day
 * and id. Those lines are folded away as they are, oldest first. The list that a person reads is derived from them.
 */

const LOGGED = /^(- (\d{4}-\d\d-\d\d) `[^`]+`)(?: —)? ?(.*?)( \(\d+ exchanges?\b[^()]*\))?\s*$/;
const WITH_COUNTS = /^- \S+ `[\w-]+` — (?:.* \()?\d+ exchanges?\b/;
/** memento-vault's line has a UUID, and that of a reported session ends with its agent in brackets. */
const WITHOUT_COUNTS = /^- \S+ `(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`|[\w-]+` — .* \(.+\)\s*$)/;

export interface Session extends Item {
  day: string;
  /** This is the start of the line, up to the end of the id. */
  opening: string;
  story: string;
  counts: string;
}

export function parseSession(line: string): Session | undefined {
  const [, opening, day = "", story = "", counts = ""] = LOGGED.exec(line) ?? [];
  return opening ? { line, children: [], day, opening, story, counts } : undefined;
}

export function reword(session: Session, story: string): void {
  session.story = story;
  session.line = `${session.opening} — ${story}${session.counts}`;
}

export const shownLine = ({ day, story }: Session): string => `- [[fleeting/${day}|${day}]] ${story}`.trimEnd();

export function foldedItems({ items }: Section): Item[] {
  let isInside = false;
  return items.filter(({ line, isCode }) => {
    if (!isCode && [LOG_START, LOG_END].includes(line.trim())) isInside = line.trim() === LOG_START;
    return isInside;
  });
}

/** People keep dated lists too, so a line without counts is a session's only where sessions are logged. */
export function loggedItems(section: Section, isLog: boolean): Item[] {
  const folded = new Set(foldedItems(section));
  return section.items.filter((item) => {
    const { line, isCode } = item;
    if (isCode || !LOGGED.test(line)) return false;
    return folded.has(item) || WITH_COUNTS.test(line) || (isLog && WITHOUT_COUNTS.test(line));
  });
}
