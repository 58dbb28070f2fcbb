import { isFromWrongClock } from "../../core/time.js";
import type { AcceptedFact } from "../../queue/snapshot-job.js";
import { linesFor, overflowOf, type ShownLine, shownLines } from "../../recall/snapshot.js";
import { type Fact, isOurLine, type OurLine, withFact, withoutLines } from "../../vault/snapshot-facts.js";
import { saysTheSame } from "../stance.js";

const MAX_WEIGHT = 5;

export interface Revision {
  outcome: "added" | "repeated" | "outdated" | "no room";
  /** This is the new text of memory.md. */
  file: string;
  /** These facts must become notes before the file is written. */
  evicted: Fact[];
}

/** The origin says in which session and project a fact was stated, and when. */
export type FactOrigin = Pick<Fact, "session" | "time" | "project">;

/**
 * The result lists the lines to evict for the fact just added. It is undefined when that fact is itself the least
 * useful.
 */
function makeRoom(vault: string, file: string, fact: Fact, project: string | undefined): OurLine[] | undefined {
  const lines = shownLines(vault, file);
  const evicted: OurLine[] = overflowOf(linesFor(lines, project));
  if (evicted.some((line) => line.text === fact.text && line.project === fact.project)) return undefined;
  if (fact.project) return evicted;
  // A general fact takes room in every project, whose own facts pay for it.
  for (const other of new Set(lines.flatMap((line) => (line.isOurs && line.project) || []))) {
    const left = linesFor(lines, other).filter((line) => !evicted.some(({ number }) => number === line.number));
    evicted.push(...overflowOf(left, (line) => line.project !== undefined));
  }
  return evicted;
}

/** A revision removes only lines that are ours, and to apply a fact twice changes nothing. */
export function reviseSnapshot(vault: string, file: string, accepted: AcceptedFact, occasion: FactOrigin): Revision {
  const { text, isGeneral, weight } = accepted;
  // A line keeps its time to the second.
  const time = occasion.time - (occasion.time % 1000);
  const fact: Fact = { ...occasion, time, text, weight, project: isGeneral ? undefined : occasion.project };
  const known = linesFor(shownLines(vault, file), occasion.project).filter((line) => !line.isHeading);
  const isSame = (line: ShownLine): boolean => line.text === accepted.repeats || saysTheSame(text, line.text);
  // A project's word is an exception to a general fact, which goes on holding elsewhere.
  const isInReach = (line: ShownLine): boolean => isGeneral || line.project !== undefined;
  const isCovered = (line: ShownLine): boolean => !isGeneral || line.project === undefined;

  // Words can look alike where the judge saw a change.
  const isOutdated = (line: ShownLine): boolean => accepted.replaces.includes(line.text) && line.text !== text;
  const duplicate = known.find((line) => isSame(line) && isCovered(line) && !isOutdated(line));
  const saysLess = (line: ShownLine): boolean => !duplicate && (isSame(line) || saysTheSame(line.text, text));
  const replaced = known
    .filter(
      (line) => line !== duplicate && isInReach(line) && (accepted.replaces.includes(line.text) || saysLess(line)),
    )
    .filter(isOurLine);
  // A statement that waited in the queue must not undo a later one.
  if (replaced.some(({ time: said = 0 }) => said > fact.time && !isFromWrongClock(said)))
    return { outcome: "outdated", file, evicted: [] };

  if (duplicate) {
    const isRenewed = isOurLine(duplicate) && duplicate.session !== fact.session && duplicate.time < time;
    if (!isRenewed) return { outcome: "repeated", file: withoutLines(file, replaced), evicted: [] };
    const renewed = { ...duplicate, time: fact.time, weight: Math.min(MAX_WEIGHT, duplicate.weight + 1) };
    return { outcome: "repeated", file: withFact(withoutLines(file, [duplicate, ...replaced]), renewed), evicted: [] };
  }
  const cleared = withoutLines(file, replaced);
  const grown = withFact(cleared, fact);
  // A comment that the user left open would hide it.
  const isShown = shownLines(vault, grown).some(
    (line) => line.isOurs && line.session === fact.session && line.time === time,
  );
  const evicted = isShown ? makeRoom(vault, grown, fact, occasion.project) : undefined;
  return evicted
    ? { outcome: "added", file: withoutLines(grown, evicted), evicted }
    : { outcome: "no room", file: cleared, evicted: [fact] };
}
