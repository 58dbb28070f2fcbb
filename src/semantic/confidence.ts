import { confidenceOf } from "../search/confidence.js";
import type { HybridCandidate } from "./candidates.js";
import { BY_BOTH, BY_MEANING_ALONE, RERANKER_WEIGHT } from "./weights.js";

/** This echo is assumed for a title that was not read because it is not among the best few. */
const FAINT_ECHO = 0.05;

/** The features combine the evidence of a note's words and of its meaning. */
export function featuresOf({ lexical, near, titleEcho = FAINT_ECHO }: HybridCandidate) {
  return { ...lexical.evidence, cosine: near?.best ?? 0, titleEcho };
}

/** The cross-encoder's scale shifts with the style of the prompt, so what counts is a note's lead over the others it read. */
export function rerankerLead(entry: HybridCandidate, found: HybridCandidate[]): number {
  const others = found.flatMap((other) => (other === entry ? [] : (other.judged ?? [])));
  if (entry.judged === undefined || others.length === 0) return 0;
  return entry.judged - others.reduce((sum, judged) => sum + judged, 0) / others.length;
}

type Signs = ReturnType<typeof featuresOf>;

function logOdds({ bias, ...weights }: Partial<Signs> & { bias: number }, signs: Signs): number {
  return Object.entries(weights).reduce((sum, [sign, weight]) => sum + weight * signs[sign as keyof Signs], bias);
}

/** This replaces `confidenceOf` for a note that has been embedded, and uses the same scale. */
export function confidenceWithMeaning(entry: HybridCandidate, found: HybridCandidate[]): number {
  if (!entry.near) return entry.lexical.confidence;
  const signs = featuresOf(entry);
  // The first model has learnt to expect some shared words. The second lets a very near note do without any.
  const better = Math.max(logOdds(BY_BOTH, signs), logOdds(BY_MEANING_ALONE, signs));
  const confidence = 1 / (1 + Math.exp(-better - RERANKER_WEIGHT * rerankerLead(entry, found)));
  // A note that the prompt names outright is spoken of whatever the models make of it: an identifier has no meaning.
  return Math.max(confidence, confidenceOf(entry.lexical.evidence, -Infinity));
}
