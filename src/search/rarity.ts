import { CHATTY_STEMS, COMMON_STEMS, FAMILIAR_STEMS, FOREIGN_STOP_STEMS } from "./common-words.js";

/** The prior acts as if the vault had this many more notes, with words at their usual rates. */
const PRIOR = { notes: 400, stopRate: 0.7, commonRate: 0.15, familiarRate: 0.04, otherRate: 0.003, rarestRate: 0.002 };

function usualRate(term: string): number {
  if (FOREIGN_STOP_STEMS.has(term)) return PRIOR.stopRate;
  if (term.length === 1 || COMMON_STEMS.has(term)) return PRIOR.commonRate;
  return FAMILIAR_STEMS.has(term) ? PRIOR.familiarRate : PRIOR.otherRate;
}

/** A specific term names something in particular, however often this vault uses it. */
export const isSpecific = (term: string): boolean => usualRate(term) === PRIOR.otherRate && !CHATTY_STEMS.has(term);

/**
 * Rarity is the term's inverse document frequency. It is steadied by a prior and capped, so that a word weighs about
 * the same among five notes and among 50,000.
 */
export function rarity(term: string, holders: number, notes: number): number {
  const rate = (holders + PRIOR.notes * usualRate(term)) / (notes + PRIOR.notes);
  return -Math.log(Math.max(rate, PRIOR.rarestRate));
}
