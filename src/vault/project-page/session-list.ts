import { MONTHS } from "../../core/time.js";
import { FORGOTTEN } from "../text-marks.js";
import { type Item, itemOf, replaceItems, type Section } from "./layout.js";
import { isFrame, LOG_END, LOG_START, type OwnLines } from "./own-lines.js";

/*
 * Hooks, `forget`, sync and every earlier release know a session by the line that was logged, which opens with its day
 * and id. Those lines are folded away as they are, oldest first. The list that a person reads is derived from them.
 */

const SHOWN = 15;
const LOGGED = /^(- (\d{4}-\d\d-\d\d) `[^`]+`)(?: —)? ?(.*?)( \(\d+ exchanges?\b[^()]*\))?\s*$/;
const SHOWN_LINE = /^- \[\[fleeting\/(\d{4}-\d\d-\d\d)\|\1\]\] ?(.*)/;
const MONTH_LINE = /^- \d+ more in /;

interface Session extends Item {
  day: string;
}

const dayLink = (day: string, text: string): string => `[[fleeting/${day}|${text}]]`;
const shownLine = ({ day, line }: Session): string =>
  `- ${dayLink(day, day)} ${LOGGED.exec(line)?.[3] ?? ""}`.trimEnd();

function monthLines(sessions: Session[]): string[] {
  const months = new Map<string, string[]>();
  for (const { day } of sessions) {
    const days = months.get(day.slice(0, 7)) ?? [];
    days.push(day);
    months.set(day.slice(0, 7), days);
  }
  return [...months].map(([month, days]) => {
    const links = [...new Set(days)].map((day) => dayLink(day, String(Number(day.slice(8)))));
    return `- ${days.length} more in ${MONTHS[Number(month.slice(5)) - 1]} ${month.slice(0, 4)}: ${links.join(" · ")}`;
  });
}

/**
 * What the person did to a shown line passes to its session: new words go into the logged line, and the lines below it
 * stay below it. The result holds the items that are dealt with.
 */
function takeEdits(items: Item[], sessions: Session[], own: OwnLines): Item[] {
  const shown = items.flatMap((item) => {
    const [, day, story = ""] = SHOWN_LINE.exec(item.line) ?? [];
    return day ? { item, day, story: story.trim() } : [];
  });
  const days = new Set(shown.map(({ day }) => day));
  const free = new Set(sessions.filter(({ day }) => days.has(day)));
  const take = ({ children }: Item, day: string, fits: (line: string) => boolean): Session | undefined => {
    const session = [...free].findLast((one) => one.day === day && fits(shownLine(one)));
    if (session) free.delete(session);
    session?.children.push(...children.splice(0));
    return session;
  };
  const changed = shown.filter(({ item, day }) => !take(item, day, (line) => line === item.line.trimEnd()));
  const theirs = changed.filter(({ item, day, story }) => {
    if (own.had(item.line)) {
      take(item, day, (line) => !own.had(line));
      return false;
    }
    const session = take(item, day, (line) => own.had(line));
    if (!session) return !story.includes(FORGOTTEN);
    const [, opening, , , counts = ""] = LOGGED.exec(session.line) ?? [];
    session.line = `${opening} — ${story}${counts}`;
    return false;
  });
  return shown.filter((one) => !theirs.includes(one)).map(({ item }) => item);
}

/** `ending` goes below the sessions. A section that neither has nor had any stays as it is. */
export function listSessions(section: Section, own: OwnLines, ending: Item[]): void {
  const items = section.items.filter(({ isCode }) => !isCode);
  const logged = items.filter(({ line }) => LOGGED.test(line));
  const sessions = logged.map(({ line, children }) => ({ line, day: line.slice(2, 12), children: children.splice(0) }));
  const isDerived = ({ line }: Item): boolean => isFrame(line) || (MONTH_LINE.test(line) && own.had(line));
  const old = [...logged, ...takeEdits(items, sessions, own), ...items.filter(isDerived)];
  // A remark outlives the line that it was made under.
  const remarks = old.flatMap(({ children }) => children).map((line) => itemOf(line.trimStart()));

  const newestFirst = sessions.toReversed().sort((a, b) => Number(a.day < b.day) - Number(a.day > b.day));
  const isShown = ({ children }: Session, rank: number): boolean => rank < SHOWN || children.length > 0;
  const list = [
    ...newestFirst.filter(isShown).map((one) => ({ line: own.add(shownLine(one)), children: one.children })),
    ...monthLines(newestFirst.filter((one, rank) => !isShown(one, rank))).map((line) => itemOf(own.add(line))),
  ];
  const log = sessions.length > 0 ? [LOG_START, ...sessions.map(({ line }) => line), LOG_END] : [];
  replaceItems(section, new Set(old), [remarks, list, log.map(itemOf), ending]);
}
