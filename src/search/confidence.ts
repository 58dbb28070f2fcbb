import type { Evidence } from "./evidence.js";

/** A logistic model. `node bench/support/fit-confidence.js` fits it again, on the tuning prompts only. */
const WEIGHTS: Evidence = {
  upFront: 1.53,
  words: 2.63,
  head: -1.18,
  titleCovered: 2.51,
  titleMissed: -0.63,
  offTopic: -2.99,
  unknown: -2.63,
  length: -1.04,
  nearBest: 3.33,
  lead: 1.45,
  smallVault: 0.96,
};
const BIAS = -5.68;

/** From here up a match is sure enough to speak of. Between the two it is unsure, and worth the deep path. */
export const CONFIDENT = 0.5;
export const HOPELESS = 0.05;

/** From 0 to 1, and the same scale in any vault. `support` adds to the log of the odds. */
export function confidenceOf(evidence: Evidence, support = 0): number {
  let logOdds = BIAS + support;
  for (const sign of Object.keys(WEIGHTS) as (keyof Evidence)[]) logOdds += WEIGHTS[sign] * evidence[sign];
  return 1 / (1 + Math.exp(-logOdds));
}
