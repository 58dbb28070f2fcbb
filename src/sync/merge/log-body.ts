import { splitSessionLine } from "../../vault/session-lines.js";
import { mergeSections } from "./sections.js";
import { type IsOwnLine, withSessionsMerged } from "./sessions.js";
import { commonItems, mapVersions, mergeAsSets, mergeSequences, type Versions } from "./three-way.js";

export const LIST_ITEM = /^(?:[-*+]|\d{1,9}[.)]) /;

function settle(stretch: Versions<string[]>): string[] {
  const { base, ours, theirs } = stretch;
  // Prose may repeat a line, such as a fence, so it is not taken for a set.
  const added = ours.filter((line) => !base.includes(line));
  const isList = added.every((line) => line === "" || LIST_ITEM.test(line));
  const lines =
    isList || commonItems(added, theirs).length === added.length
      ? mergeAsSets(stretch)
      : [...theirs.filter((line) => ours.includes(line) || !base.includes(line)), ...added];
  const when = (line: string): string => {
    const { day = "", time = "" } = splitSessionLine(line) ?? {};
    return day + time;
  };
  return lines.every(when) ? lines.sort((a, b) => when(a).localeCompare(when(b))) : lines;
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
  const bodies = withSessionsMerged(written, isOwnLine);
  const counts = mapVersions(bodies, countItems);
  const seen = new Map<string, number>();
  // Items are counted over the whole file, since one may have been moved, or added in two places.
  const stays = (line: string): boolean => {
    if (!LIST_ITEM.test(line)) return true;
    const { base, ours, theirs } = mapVersions(counts, (items) => items.get(line) ?? 0);
    const allowed = Math.min(ours, theirs) === 0 ? ours + theirs - base : Math.max(ours, theirs);
    seen.set(line, (seen.get(line) ?? 0) + 1);
    return (seen.get(line) ?? 0) <= allowed;
  };
  return mergeSections(bodies, (lines) => mergeSequences(lines, settle))
    .split("\n")
    .filter(stays)
    .join("\n");
}
