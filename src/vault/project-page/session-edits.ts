import { FORGOTTEN } from "../text-marks.js";
import type { Item } from "./layout.js";
import { OwnLines } from "./own-lines.js";
import { parseSession, reword, type Session, shownLine } from "./sessions.js";

const SHOWN_LINE = /^(- \[\[fleeting\/(\d{4}-\d\d-\d\d)\|\2\]\]) ?(.*)/;

interface Shown {
  item: Item;
  link: string;
  day: string;
  story: string;
}

/** The result is what the person added to the end of a line that Memento wrote. */
function remarkOn({ link, story }: Shown, own: OwnLines): string | undefined {
  const ends = [...story.matchAll(/(?<=\S)(?=\W)|(?<=[^\w\s])(?=\w)/g)].map(({ index }) => index);
  const end = ends.findLast((at) => own.had(`${link} ${story.slice(0, at)}`));
  return end === undefined ? undefined : story.slice(end);
}

/**
 * What the person did to a shown line passes to its session: new words go into the logged line, and the lines below it
 * stay below it. That line may have been replaced or removed meanwhile. The result holds the items that are dealt with.
 */
export function takeEdits(items: Item[], sessions: Session[], own: OwnLines, wereShown: Set<Session>): Item[] {
  const shown = items.flatMap((item): Shown | [] => {
    const [, link = "", day, story = ""] = SHOWN_LINE.exec(item.line) ?? [];
    return day ? { item, link, day, story: story.trim() } : [];
  });
  const days = new Set(shown.map(({ day }) => day));
  const free = new Set(sessions.filter(({ day }) => days.has(day)));
  const take = ({ item, day }: Shown, fits: (session: Session) => boolean): Session | undefined => {
    const session = [...free].findLast((one) => one.day === day && fits(one));
    if (session) free.delete(session);
    session?.children.push(...item.children.splice(0));
    return session;
  };
  const isReplaced = (session: Session): boolean => wereShown.has(session) && !own.had(shownLine(session));

  const takeUnchanged = (one: Shown): boolean => Boolean(take(one, ({ story }) => story === one.story));
  const takeOutdated = (one: Shown): boolean => {
    if (!take(one, isReplaced)) take(one, (session) => !own.had(shownLine(session)));
    return true;
  };
  const takeRemarked = (one: Shown): boolean => {
    const remark = remarkOn(one, own);
    if (!remark) return false;
    const session = take(one, ({ story }) => story + remark === one.story) ?? take(one, isReplaced);
    if (session) reword(session, session.story + remark);
    else one.item.children.unshift(`- ${remark.trim()}`);
    return true;
  };
  const takeReworded = (one: Shown, fits: (session: Session) => boolean): boolean => {
    const session = take(one, (other) => wereShown.has(other) && fits(other));
    if (session) reword(session, one.story);
    return Boolean(session);
  };
  // The surest matches come first, so that a guess cannot take another line's session.
  const steps: ((one: Shown) => boolean)[] = [
    takeUnchanged,
    (one) => own.had(one.item.line) && takeOutdated(one),
    takeRemarked,
    // A forget cuts less from a shown line than from a logged one, so its work must not pass for the person's.
    (one) => one.story.includes(FORGOTTEN) && takeOutdated(one),
    (one) => takeReworded(one, ({ story }) => one.story.includes(story)),
    (one) => takeReworded(one, () => true),
  ];
  const theirs = steps.reduce((left, step) => left.filter((one) => !step(one)), shown);
  return shown.filter((one) => !theirs.includes(one)).map(({ item }) => item);
}

/** The person may have moved or restyled a shown line. It loses the words of a session that only `before` has. */
export function withoutRemovedStories(page: string, before: string): string {
  const removed = before
    .split(/\r?\n/)
    .flatMap((line) => parseSession(line) ?? [])
    .filter(({ opening, story }) => story && !page.includes(opening));
  const own = new OwnLines(page);
  return page.replace(/^(.*\[\[fleeting\/.*)(\r?\n|$)/gm, (whole, line: string, end: string) => {
    const told = removed.filter(({ day }) => line.includes(`[[fleeting/${day}|`));
    const rest = told.reduce((text, { story }) => text.replace(story, ""), line);
    if (rest === line || own.had(line)) return whole;
    return /[\p{L}\p{N}]/u.test(rest.replace(/\[\[fleeting\/.*?\]\]/, "")) ? rest + end : "";
  });
}
