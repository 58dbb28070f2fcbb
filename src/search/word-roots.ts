import { stem } from "./stem.js";

/*
 * This module handles inflection in the European languages other than English. The endings are spelled as they are in a
 * term: without accents, and after English stemming, which may have taken a last "e" or "s" and turned a last "y" into
 * "i".
 */

const SHORTEST_ROOT = 3;
const LONGEST_ENDING = 11;

const LATIN = [
  // These endings are German and Dutch.
  /^(?:e[mnrst]?|ern|ere?[mnrs]?|e?s?t(?:e[mnr]?)?|de?n?|n|nen|s|t?j)$/,
  // These are Swedish, Danish, Norwegian and Icelandic.
  /^(?:[aeo]r(?:n[ae]?)?|[ae]?[nt]|en[ae]?|n?a|e|[ae]?de?|te|[iu](?:[mr]|n[ua]?m?|nn(?:ar|i)?|d)?|[iu]rn[ai]r|anna)s?$/,
  // These are Finnish.
  /^(?:ks)?(?:[aeiou]{0,2}|[aeiou]?j[ae]?|[eiou]{1,2}de)(?:n|t|s[st]a|l[lt]a|lle?|ksi|[nt]a)?$/,
  // These end French, Spanish, Italian and Portuguese nouns and adjectives.
  /^(?:[aeio]{1,2}|h[ei]?|x|a[il]|aux|eux|eus|[mn])s?$/,
  // These end the verbs of the same languages.
  /^(?:[aeio]{1,2}|[aei]r(?:[aeo]n?|a?ia|emo|ont?|am|ez)?|[aeiu][dt][aeio]?|(?:[aei]|ia)(?:mo?|n|nd[oa]|n[ot]|z)|on[os]?|ou|ai(?:en)?t|a[bv][ao]n?)$/,
  // These end Polish and Czech nouns and adjectives.
  /^(?:z?i?[aeiouy]{1,2}(?:m[aiu]?|ch|[vw][ai]?|[gh]o|j)?|mi|z)$/,
  // These end Polish and Czech verbs.
  /^(?:o[vw]|uj)?(?:[aeiuy]{1,2}(?:c|ci|t|sz?|m|mi|l[aoi]?|j[aei]?)?)?$/,
  // Turkish nouns take a plural, an owner and a case, in that order.
  /^(?:l|(?:l[ae]r)?(?:[iu]?[mn](?:[iu]z)?|s?[iu])?(?:[ny]?[aeiu]?|n?[dt](?:[ae](?:n|ki)?)?|n?[iu]n|y?la?))$/,
  // These end Turkish verbs.
  /^(?:[iu]?[ln])?(?:m[ae]k?|[iu]yor(?:u[mz]|lar)?|[dt][iu][kmn]?|y?[ae]c[ae]k|m[iu]s?|[aeiu]r)$/,
];

const CYRILLIC = [
  // These end Russian and Ukrainian nouns and adjectives.
  /^(?:ь|ь?[аеиоуыюяіє]{1,2}(?:м[иу]?|х|ві?|го)?)$/,
  // These end Russian and Ukrainian verbs.
  /^(?:[оеую]в)?[аеиоуыюяіє]{1,2}(?:т[ьие]?|шь?|л[аио]?|в|мо?)?(?:с[яь])?$/,
];

const GREEK = [/^(?:ατ|[αη]δ)?[αεηιουω]{1,2}(?:[σν]|με|τε|ν?ται|νε)?$/];

const endingsFor = (term: string): RegExp[] =>
  /^[a-z]+$/.test(term) ? LATIN : /^[а-џ]+$/.test(term) ? CYRILLIC : /^[α-ω]+$/.test(term) ? GREEK : [];

/** The last consonant of a root softens before some endings: "yedek" and "yedeği", "luz" and "luces". */
const HARDENED: Record<string, string> = { g: "k", b: "p", v: "f", z: "c", ц: "к" };

/** The root loses what changes from form to form near its end. */
function evenedOut(root: string): string {
  return (
    root
      // Dutch, German and Finnish double a letter in some forms: "taak" and "taken".
      .replace(/(.)\1(?=.?$)/, "$1")
      // Slavic and Nordic words drop their last vowel before an ending: "ошибок" and "ошибка", "nyckel" and "nycklar".
      .replace(/(?<=.[^aeiouаеиоуыюяі])(?:i?e(?=[bcklnrt]$)|[ое](?=[кцнл]$))/, "")
      .replace(/.$/, (last) => HARDENED[last] ?? last)
  );
}

/** Each root that a term could have maps to a bit for each family of endings that would explain it. */
export function rootsOf(term: string): Map<string, number> {
  const roots = new Map<string, number>();
  const families = term.length >= SHORTEST_ROOT ? endingsFor(term) : [];
  if (families.length === 0) return roots;
  for (let cut = Math.max(SHORTEST_ROOT, term.length - LONGEST_ENDING); cut <= term.length; cut++) {
    const [root, ending] = [term.slice(0, cut), term.slice(cut)];
    // Too many words are a short root and one consonant.
    if (cut === SHORTEST_ROOT && /^[^aeiouyа-џα-ω]/.test(ending)) continue;
    const bits = families.reduce(
      (sum, family, at) => (ending === "" || family.test(ending) ? sum | (1 << at) : sum),
      0,
    );
    // English stemming has shortened "Migration", and has not touched "Migrationen".
    const spellings = bits === 0 ? [] : families === LATIN ? [root, stem(root)] : [root];
    for (const even of spellings.map(evenedOut)) {
      if (even.length >= SHORTEST_ROOT) roots.set(even, (roots.get(even) ?? 0) | bits);
    }
  }
  return roots;
}

/** Two words share a root if the endings of one family lead from it to both. */
export const shareRoot = (ours: Map<string, number>, theirs: Map<string, number>): boolean =>
  [...ours].some(([root, families]) => (families & (theirs.get(root) ?? 0)) !== 0);

/** Every term that has one of these roots begins with one of the results. */
export function beginningsOf(roots: Map<string, number>): string[] {
  const beginnings = [...roots.keys()].flatMap((root) => {
    const [start, last] = [root.slice(0, -1), root.slice(-1)];
    if (start.length >= SHORTEST_ROOT) return start;
    const lasts = [last, ...Object.keys(HARDENED).filter((soft) => HARDENED[soft] === last)];
    return [...lasts, start.slice(-1), "e"].map((next) => start + next);
  });
  return [...new Set(beginnings)].filter((one, _, all) => !all.some((other) => other !== one && one.startsWith(other)));
}
