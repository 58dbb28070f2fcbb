import { contentTerms } from "../search/terms.js";

const wordingOf = (text: string): Set<string> =>
  new Set([...contentTerms(text), ...(text.match(/\b(?:not?|never)\b|n't\b/gi) ?? []).map(() => "!")]);

/** A claim repeats a line of `said` if it adds no term to it, and both or neither deny something. */
export function repeatsLineOf(said: string): (claim: string) => boolean {
  const lines = said.split("\n").filter(Boolean).map(wordingOf);
  return (claim) => {
    const terms = lines.length > 0 ? [...wordingOf(claim)] : [];
    const isSaid = (line: Set<string>): boolean =>
      line.has("!") === terms.includes("!") && terms.every((term) => line.has(term));
    return terms.length > 0 && lines.some(isSaid);
  };
}
