import { distance as editDistance } from "fastest-levenshtein";

/** The result is the candidate that `word` most likely misspells. */
export function nearestSpelling(
  word: string,
  candidates: Iterable<string>,
  slips = Math.max(2, Math.floor(word.length / 3)),
): string | undefined {
  let best: string | undefined;
  let bestDistance = slips + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= bestDistance) continue;
    const distance = editDistance(word.toLowerCase(), candidate.toLowerCase());
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}
