import { FORGOTTEN } from "../../vault/text-marks.js";
import { mergeSections } from "./sections.js";
import { withLinksMerged } from "./session-links.js";
import { commonItems, mapVersions, mergeAsSets, mergeSequences, type Versions } from "./three-way.js";

export const LIST_ITEM = /^(?:[-*+]|\d{1,9}[.)]) /;
/** A session's line opens with the time in a daily log, and with the day in a project's index. */
const SESSION_LINE = /^- (?:\d\d:\d\d|(\d{4}-\d\d-\d\d)) `([^`]+)`/;

function sessionOf(line: string): string | undefined {
  const [, day = "", id] = SESSION_LINE.exec(line) ?? [];
  return id && `${day} ${id}`;
}

const exchangesOf = (line: string): number => Number(/(?:— |\()(\d+) exchanges?\b/.exec(line)?.[1] ?? Number.NaN);
/** A hook gives the request and the last reply, where a model gives a summary. */
const isHooks = (line: string): boolean => line.includes(" → ");
const storyOf = (line: string): string => line.slice(line.indexOf(" — "));

function settle(stretch: Versions<string[]>): string[] {
  const { base, ours, theirs } = stretch;
  // Prose may repeat a line, such as a fence, so it is not taken for a set.
  const added = ours.filter((line) => !base.includes(line));
  const isList = added.every((line) => line === "" || LIST_ITEM.test(line));
  const lines =
    isList || commonItems(added, theirs).length === added.length
      ? mergeAsSets(stretch)
      : [...theirs.filter((line) => ours.includes(line) || !base.includes(line)), ...added];
  const when = (line: string): string => line.slice(0, line.indexOf("`"));
  return lines.every(sessionOf) ? lines.sort((a, b) => when(a).localeCompare(when(b))) : lines;
}

/** The test says whether Memento on this machine wrote the session's line in these very words. */
export type IsOwnLine = (session: string, line: string) => boolean;

/**
 * Where both sides logged one session, the line that says less is outdated, unless a person reworded it. Of two lines
 * on the same work, one that Memento is known to have written gives way.
 */
function outdatedLines({ base, ours, theirs }: Versions<Map<string, number>>, isOwnLine: IsOwnLine): Set<string> {
  const isOwn = (line: string): boolean => isOwnLine(SESSION_LINE.exec(line)?.[2] ?? "", line);
  const onlyIn = (side: Map<string, number>, other: Map<string, number>): string[] =>
    [...side.keys()].filter((line) => sessionOf(line) && !base.has(line) && !other.has(line));
  const isReworded = (line: string): boolean =>
    [...base.keys()].some((old) => sessionOf(old) === sessionOf(line) && exchangesOf(old) === exchangesOf(line));
  // Two machines that carry out the same forgets in another order may leave different words of a line.
  const isOnlyCensored = (line: string): boolean => {
    const kept = line.split(FORGOTTEN);
    const isCutFrom = (old: string): boolean =>
      sessionOf(old) === sessionOf(line) && kept.every((piece) => old.includes(piece.replace(/^\W+/, "")));
    return kept.length > 1 && [...base.keys()].some(isCutFrom);
  };
  const theirLines = new Map(onlyIn(theirs, ours).map((line) => [sessionOf(line), line]));
  const outdated = onlyIn(ours, theirs).flatMap((here) => {
    const there = theirLines.get(sessionOf(here));
    if (there === undefined) return [];
    const censored = [here, there].every((line) => line.includes(FORGOTTEN)) && [here, there].filter(isOnlyCensored);
    if (censored && censored.length > 0 && exchangesOf(here) === exchangesOf(there))
      return censored.sort((a, b) => b.length - a.length).slice(0, 1);
    if (exchangesOf(here) < exchangesOf(there) || storyOf(here) === storyOf(there)) return here;
    if (exchangesOf(there) < exchangesOf(here)) return there;
    // A reported session has no exchanges, and a line for each report.
    if (Number.isNaN(exchangesOf(here))) return [];
    return [there, here].filter(isOwn).sort((a, b) => Number(isHooks(b)) - Number(isHooks(a)))[0] ?? [];
  });
  return new Set(outdated.filter((line) => isOwn(line) || isOnlyCensored(line) || !isReworded(line)));
}

function countItems(body: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of body.split("\n")) if (LIST_ITEM.test(line)) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

/**
 * Merging a daily log, a project's index or memory.md always succeeds: what either side added stays, and what either
 * removed goes.
 */
export function mergeLogBody(written: Versions<string>, isOwnLine: IsOwnLine): string {
  const bodies = withLinksMerged(written);
  const counts = mapVersions(bodies, countItems);
  const outdated = outdatedLines(counts, isOwnLine);
  const seen = new Map<string, number>();
  // Items are counted over the whole file, since one may have been moved, or added in two places.
  const stays = (line: string): boolean => {
    if (!LIST_ITEM.test(line)) return true;
    const { base, ours, theirs } = mapVersions(counts, (items) => items.get(line) ?? 0);
    const allowed = Math.min(ours, theirs) === 0 ? ours + theirs - base : Math.max(ours, theirs);
    seen.set(line, (seen.get(line) ?? 0) + 1);
    return !outdated.has(line) && (seen.get(line) ?? 0) <= allowed;
  };
  return mergeSections(bodies, (lines) => mergeSequences(lines, settle))
    .split("\n")
    .filter(stays)
    .join("\n");
}
