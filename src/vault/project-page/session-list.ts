import { MONTHS } from "../../core/time.js";
import { type Item, itemOf, replaceItems, type Section } from "./layout.js";
import { isFrame, LOG_END, LOG_START, type OwnLines } from "./own-lines.js";
import { takeEdits } from "./session-edits.js";
import { foldedItems, loggedItems, parseSession, type Session, shownLine } from "./sessions.js";

const SHOWN = 15;
const MONTH_LINE = /^- \d+ more in \w+ \d{4}:(?: \[\[fleeting\/[\d|-]+\]\](?: ·)?)+\s*$/;

const dayLink = (day: string, text: string): string => `[[fleeting/${day}|${text}]]`;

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

/** A section that neither has nor had any stays as it is. */
export function listSessions(section: Section, isLog: boolean, own: OwnLines): void {
  const items = section.items.filter(({ isCode }) => !isCode);
  const logged = loggedItems(section, isLog);
  const sessions = logged.flatMap(({ line, children }) => {
    const session = parseSession(line);
    return session ? { ...session, children: children.splice(0) } : [];
  });
  const newestFirst = sessions.toReversed().sort((a, b) => Number(a.day < b.day) - Number(a.day > b.day));
  // If the person has deleted the page's record, the fold still tells which sessions were in sight.
  const folded = new Set(own.isEmpty ? foldedItems(section).map(({ line }) => line) : []);
  const wereShown = new Set([
    ...newestFirst.filter(({ line }) => folded.has(line)).slice(0, SHOWN),
    ...(own.isEmpty ? [] : sessions.filter(({ opening }) => own.had(opening))),
  ]);
  const isDerived = ({ line }: Item): boolean =>
    isFrame(line) || MONTH_LINE.test(line) || (/^- \d+ more in /.test(line) && own.had(line));
  const old = [...logged, ...takeEdits(items, sessions, own, wereShown), ...items.filter(isDerived)];
  // A remark outlives the line that it was made under.
  const remarks = old.flatMap(({ children }) => children).map((line) => itemOf(line.trimStart()));

  const isShown = ({ children }: Session, rank: number): boolean => rank < SHOWN || children.length > 0;
  const shown = newestFirst.filter(isShown);
  for (const { opening } of shown) own.add(opening);
  const list = [
    ...shown.map((one) => ({ line: own.add(shownLine(one)), children: one.children })),
    ...monthLines(newestFirst.filter((one, rank) => !isShown(one, rank))).map((line) => itemOf(own.add(line))),
  ];
  const log = sessions.length > 0 ? [LOG_START, ...sessions.map(({ line }) => line), LOG_END] : [];
  replaceItems(section, new Set(old), [remarks, list, log.map(itemOf)]);
}
