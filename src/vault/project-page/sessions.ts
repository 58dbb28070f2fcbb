import { exchangesOf, type LineParts, looksLogged, splitSessionLine } from "../session-lines.js";
import type { Item, Section } from "./layout.js";
import { LOG_END, LOG_START } from "./own-lines.js";

/*
 * Hooks, `forget`, sync and every earlier release know a session by the line that was logged, which opens with its day
 * and id. Those lines are folded away as they are, oldest first. The list that a person reads is derived from them.
 */

export interface Session extends Item {
  day: string;
  /** This is the start of the line, up to the end of the id. */
  opening: string;
  story: string;
  counts: string;
}

/** A line that the person has restyled is theirs. */
function partsOf(line: string): LineParts | undefined {
  const parts = splitSessionLine(line);
  return parts?.day && line.startsWith(`- ${parts.day} `) ? parts : undefined;
}

export function parseSession(line: string): Session | undefined {
  const parts = partsOf(line);
  if (!parts) return undefined;
  const { day, opening, story, after } = parts;
  // A line with nothing but its counts shows those, and a reported session shows its agent.
  const counts = story && /^\d+ exchange/.test(parts.counts) ? after.trimEnd() : "";
  const shown = counts ? story : (story + after).trimEnd() || parts.counts;
  return { line, children: [], day, opening, story: shown, counts };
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
    const parts = item.isCode ? undefined : partsOf(item.line);
    return parts && (folded.has(item) || exchangesOf(parts) >= 0 || (isLog && looksLogged(parts)));
  });
}
