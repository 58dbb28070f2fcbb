import type { Evidence } from "./evidence.js";

/**
 * These weights form a logistic model over the signs that `Evidence` describes.
 * `node bench/support/fit-confidence.js` refits it, on the tuning prompts only.
 */
const WEIGHTS: Omit<Evidence, "plainShare"> = {
  upFront: 1.89,
  words: 2.42,
  head: -1.52,
  titleCovered: 3.14,
  titleMissed: -0.76,
  offTopic: -2.32,
  unknown: -2.58,
  length: -0.92,
  nearBest: 2.75,
  lead: 1.57,
  smallVault: 0.67,
};
const BIAS = -4.98;
const PLAIN_SHARE_NEEDED = 0.7;

/** From here up a match is sure enough to speak of. A query with no such match is unsure. */
export const CONFIDENT = 0.5;

/** Confidence runs from 0 to 1, on the same scale in any vault. `support` adds to the log odds. */
export function confidenceOf(evidence: Evidence, support = 0): number {
  let logOdds = BIAS + support;
  for (const sign of Object.keys(WEIGHTS) as (keyof typeof WEIGHTS)[]) logOdds += WEIGHTS[sign] * evidence[sign];
  // In a vault that is all about one thing its words are common, and the model alone would never speak of it.
  return Math.max(1 / (1 + Math.exp(-logOdds)), (evidence.plainShare * CONFIDENT) / PLAIN_SHARE_NEEDED);
}
