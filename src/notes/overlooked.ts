import { contentTerms } from "../search/terms.js";
import type { Draft } from "../vault/draft.js";
import type { Note } from "../vault/note.js";
import { differenceOf, unescapedClaim } from "../vault/wording.js";

/** A sentence with this share of its terms in the new text or its evidence is one that the amendment corrects. */
const SPOKEN_OF = 0.3;

export const isFence = (line: string): boolean => /^(?:```|~~~)/.test(line);

/** An amendment leaves these sentences out, though neither its new text, its evidence nor a doubt is about them. */
export function overlookedIn(note: Note, { body, evidence = [] }: Pick<Draft, "body" | "evidence">): string[] {
  const { removed, added } = differenceOf(unescapedClaim(note.body), body);
  const news = new Set(contentTerms([...added, ...evidence].join("\n")));
  const doubted = note.doubts.flatMap((doubt) => doubt.match(/`[^`]+`|\S+\/\S+/g) ?? []);
  return removed.filter((sentence) => {
    const terms = [...new Set(contentTerms(sentence))];
    const isSpokenOf = terms.filter((term) => news.has(term)).length >= terms.length * SPOKEN_OF;
    return !isSpokenOf && !isFence(sentence) && !doubted.some((name) => sentence.includes(name));
  });
}
