import { contentTerms } from "../search/terms.js";

/* Two sentences that are nearly the same differ on purpose, and often in a word that a search passes over. */

const NEGATION =
  /\b(?:not|no|never|none|without|(?<=(?:decided|voted) )against|except|cannot|avoid|nicht|keine?[mnrs]?|nie|pas|jamais|nunca|não)\b|n['’]t\b|不|ない/gi;
/** What is given up for something else leaves the rest of the sentence as it is. */
const GIVEN_UP = /,? (?:instead of|rather than) [^,;]*|, (?:and )?(?:not|never) [^,;]*/gi;
const FILLER = /\b(?:(?:we|I)(?:['’]ve| have)? (?:decided|agreed)|remember|always|no longer|any ?more|do|does)\b/gi;
const OPPOSITES = [
  [/\bbefore\b/i, /\bafter\b/i],
  [/\b(?:above|over|more)\b/i, /\b(?:below|under|less|fewer)\b/i],
] as const;
/** These prepositions give the word after them its role. */
const ROLE = /\b(from|to|into|over|than|before|after) (?:the |an? )?(\S+)/gi;

const kept = (text: string): string => text.replace(GIVEN_UP, "");
const termsOf = (text: string): string[] => contentTerms(text.toLowerCase());

function rolesOf(text: string): Map<string, string | undefined> {
  return new Map([...text.matchAll(ROLE)].map(([, role = "", word = ""]) => [role.toLowerCase(), termsOf(word)[0]]));
}

/**
 * Roles are swapped in "from A to B" and "from B to A": a role has gone to a word that the other sentence has too,
 * before or after it.
 */
function swapsRoles(a: string, b: string): boolean {
  const [ours, theirs] = [rolesOf(a), rolesOf(b)];
  return [...ours].some(([role, term]) => {
    const other = theirs.get(role);
    return term && other && term !== other && termsOf(a).includes(other) && termsOf(b).includes(term);
  });
}

/** The result is true when one sentence denies what the other says. */
export function negates(first: string, second: string): boolean {
  const [a, b] = [kept(first), kept(second)];
  const isNegative = (text: string): number => (text.match(NEGATION)?.length ?? 0) % 2;
  return isNegative(a) !== isNegative(b) || /\boff\b/i.test(a) !== /\boff\b/i.test(b);
}

/** A small word, or the order of the words, can reverse a sentence's meaning. Both sentences may still hold. */
export function reversesMeaning(first: string, second: string): boolean {
  const [a, b] = [kept(first), kept(second)];
  const onlyOneHas = (word: RegExp): boolean => word.test(a) !== word.test(b);
  const opposed = ([one, other]: readonly [RegExp, RegExp]): boolean =>
    onlyOneHas(one) && onlyOneHas(other) && one.test(a) !== other.test(a);
  return negates(first, second) || OPPOSITES.some(opposed) || swapsRoles(a, b);
}

/** The topic is what a sentence is about, whether it affirms or denies it. */
export const topicOf = (sentence: string): string =>
  kept(sentence)
    .replace(FILLER, " ")
    .replace(NEGATION, (word) => (/n['’]t/i.test(word) ? "nt" : " "));

/**
 * The result holds the terms that stand in each other's place. It is undefined unless the sentences are the same before
 * and after them.
 */
export function swappedTerms(first: string, second: string): [string[], string[]] | undefined {
  const [a, b] = [termsOf(kept(first)), termsOf(kept(second))];
  const whole = Math.min(a.length, b.length);
  while (a.length > 0 && a[0] === b[0]) for (const terms of [a, b]) terms.shift();
  while (a.length > 0 && a.at(-1) === b.at(-1)) for (const terms of [a, b]) terms.pop();
  const isSwap = a.length > 0 && b.length > 0 && a.length + b.length <= 3 && !a.some((term) => b.includes(term));
  return isSwap && whole > Math.min(a.length, b.length) ? [a, b] : undefined;
}
