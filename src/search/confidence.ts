import type { Evidence } from "./evidence.js";

/** A logistic model. `node bench/support/fit-confidence.js` fits it again, on the tuning prompts only. */
const WEIGHTS: Evidence = {
  upFront: 1.32,
  words: 2.52,
  head: -0.93,
  titleCovered: 2.28,
  titleMissed: -0.51,
  offTopic: -3.04,
  unknown: -2.65,
  length: -0.96,
  nearBest: 3.36,
  lead: 1.56,
};
const BIAS = -6.37;

/** From here up a match is sure enough to speak of. Between the two it is unsure, and worth the deep path. */
export const CONFIDENT = 0.5;
export const HOPELESS = 0.05;

/** From 0 to 1, and the same scale in any vault. `support` adds to the log of the odds. */
export function confidenceOf(evidence: Evidence, support = 0): number {
  let logOdds = BIAS + support;
  for (const sign of Object.keys(WEIGHTS) as (keyof Evidence)[]) logOdds += WEIGHTS[sign] * evidence[sign];
  return 1 / (1 + Math.exp(-logOdds));
}
