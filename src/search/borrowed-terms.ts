import { CHATTY_STEMS, COMMON_STEMS, FOREIGN_STOP_STEMS } from "./common-words.js";
import { contentTerms } from "./terms.js";

const ORDINARY = [COMMON_STEMS, CHATTY_STEMS, FOREIGN_STOP_STEMS];

/** A model wrote `text`. These terms of it are not in `source` and are no everyday words, so it read them elsewhere. */
export function borrowedTerms(text: string, source: string): Set<string> {
  const known = new Set(contentTerms(source));
  return new Set(contentTerms(text).filter((term) => !known.has(term) && !ORDINARY.some((stems) => stems.has(term))));
}
