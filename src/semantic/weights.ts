/* These logistic models say whether a note answers a prompt. `node bench/support/fit-semantic.js` writes this file. */

export const BY_BOTH = {
  upFront: 0.81,
  words: 1.61,
  head: -1.73,
  titleCovered: 1.64,
  titleMissed: -0.36,
  offTopic: -1.99,
  unknown: -1.44,
  length: -0.8,
  nearBest: 1.22,
  smallVault: 1,
  lead: 1.4,
  cosine: 8.35,
  titleEcho: 6.06,
  bias: -5.55,
};

export const BY_MEANING_ALONE = {
  cosine: 13.43,
  titleEcho: 10.75,
  smallVault: 3.19,
  bias: -12.27,
};

export const RERANKER_WEIGHT = 0.06;
