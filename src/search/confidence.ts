import type { Evidence } from "./evidence.js";

/** A logistic model. `node bench/support/fit-confidence.js` fits it again, on the tuning prompts only. */
const WEIGHTS: Evidence = {
  upFront: 1.57,
  words: 2.4,
  titleMissed: -0.91,
  offTopic: -3.06,
  unknown: -3.07,
  length: -0.79,
  nearBest: 2.2,
  lead: 1.69,
  head: -1.29,
  titleCovered: 1.63,
};
const BIAS = -4.2;

/** From here up a match is sure enough to speak of. Between the two it is unsure, and worth the deep path. */
export const CONFIDENT = 0.5;
export const HOPELESS = 0.05;

/** From 0 to 1, and the same scale in any vault. `support` adds to the log of the odds. */
export function confidenceOf(evidence: Evidence, support = 0): number {
  let logOdds = BIAS + support;
  for (const sign of Object.keys(WEIGHTS) as (keyof Evidence)[]) logOdds += WEIGHTS[sign] * evidence[sign];
  return 1 / (1 + Math.exp(-logOdds));
}
