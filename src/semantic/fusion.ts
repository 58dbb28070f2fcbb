import type { HybridCandidate } from "./candidates.js";

/* Scores are fused, not ranks: on the tuning data that put the right note higher, since ranks hide how clear a lead is. */

const WEIGHTS = { words: 0.5, best: 0.6, second: 0.2, title: 0.2 };
/** This is added to the best score by words before dividing by it, so that the best of weak matches is still weak. */
const WEAK_SCORE = 3;
/** Until a note is embedded its words stand in for its meaning, or every older note would outrank it. */
const UNEMBEDDED_COSINE = 0.5;
/** Under its floor the cross-encoder's score is noise: that is where it puts everything for a prompt that is no question. */
const RERANKER = { weight: 0.02, floor: -6 };

const wordScore = ({ lexical }: HybridCandidate): number => lexical.score / lexical.standing;

/** The returned function scores any of `found`. A good match by both words and meaning gets about 1. */
export function fusedScorer(found: HybridCandidate[]): (entry: HybridCandidate) => number {
  const scale = Math.max(0, ...found.map(wordScore)) + WEAK_SCORE;
  const judgements = found.flatMap(({ judged }) => (judged === undefined ? [] : Math.max(judged, RERANKER.floor)));
  const worstJudgement = Math.min(...judgements);
  return (entry) => {
    const { near, judged = -Infinity, lexical } = entry;
    const words = wordScore(entry) / scale;
    const meaning = near
      ? WEIGHTS.best * near.best + WEIGHTS.second * near.second + WEIGHTS.title * near.title
      : UNEMBEDDED_COSINE * words;
    const reranked = RERANKER.weight * Math.max(0, judged - worstJudgement);
    return (WEIGHTS.words * words + Math.max(0, meaning) + reranked) * lexical.standing;
  };
}
