import { isTestOrDoc } from "../checkout/test-or-doc.js";

export const MAX_CANDIDATES = 500;

/** Code has not moved when all that is left of it is in a test, a document, a migration or a build. */
export const mayMoveTo = (from: string, to: string): boolean => from !== to && (isTestOrDoc(from) || !isTestOrDoc(to));

function likeness(one: string, other: string, part: RegExp): number {
  const [ours, theirs] = [new Set(one.match(part)), new Set(other.match(part))];
  return (2 * [...ours].filter((item) => theirs.has(item)).length) / (ours.size + theirs.size || 1);
}

/** The result is the share that two texts have in common, from 0 to 1. */
export const sharedLines = (one: string, other: string): number => likeness(one, other, /\w(?:.*\S)?/g);
export const sharedWords = (one: string, other: string): number => likeness(one, other, /[\p{L}\p{N}_]+/gu);

function sharedFolders(one: string, other: string): number {
  const theirs = other.split("/");
  return one.split("/").findIndex((part, at, parts) => at === parts.length - 1 || part !== theirs[at]);
}

/** Only candidates that score at least `least` stay. The best comes first, and among equals the nearest to `path`. */
export function ranked(path: string, candidates: string[], least: number, score: (other: string) => number): string[] {
  return candidates
    .slice(0, MAX_CANDIDATES)
    .map((other) => ({ other, score: score(other) }))
    .filter((entry) => entry.score >= least)
    .sort((a, b) => b.score - a.score || sharedFolders(path, b.other) - sharedFolders(path, a.other))
    .map(({ other }) => other);
}
