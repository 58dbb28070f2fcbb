/* Martin Porter's 1980 suffix stripping, for lower-case English words. */

/** Forms that no suffix rule reaches. Those that are words of their own too (left, saw, bit) are not here. */
const IRREGULAR = new Map(
  `began:begin begun:begin bought:buy broke:break broken:break brought:bring built:build came:come caught:catch
  children:child chose:choose chosen:choose drew:draw drawn:draw drove:drive ate:eat felt:feel flew:fly forgot:forget
  forgotten:forget found:find froze:freeze frozen:freeze gave:give given:give goes:go going:go gone:go got:get
  grew:grow grown:grow heard:hear held:hold hid:hide hidden:hide hung:hang indices:index kept:keep knew:know known:know
  lost:lose made:make meant:mean met:meet paid:pay ran:run said:say seen:see sent:send shown:show sold:sell spent:spend
  spoke:speak taken:take taught:teach thought:think threw:throw thrown:throw told:tell took:take went:go won:win
  written:write wrote:write used:use uses:use using:use ids:id`
    .split(/\s+/)
    .map((pair) => pair.split(":") as [string, string]),
);

const DERIVED: Record<string, string> = {
  ational: "ate",
  tional: "tion",
  enci: "ence",
  anci: "ance",
  izer: "ize",
  bli: "ble",
  alli: "al",
  entli: "ent",
  eli: "e",
  ousli: "ous",
  ization: "ize",
  ation: "ate",
  ator: "ate",
  alism: "al",
  iveness: "ive",
  fulness: "ful",
  ousness: "ous",
  aliti: "al",
  iviti: "ive",
  biliti: "ble",
  logi: "log",
};
const ADJECTIVAL: Record<string, string> = {
  icate: "ic",
  ative: "",
  alize: "al",
  iciti: "ic",
  ical: "ic",
  ful: "",
  ness: "",
};
const DERIVED_ENDING = new RegExp(`(?:${Object.keys(DERIVED).join("|")})$`);
const ADJECTIVAL_ENDING = new RegExp(`(?:${Object.keys(ADJECTIVAL).join("|")})$`);
const RESIDUAL_ENDING = /(?:al|[ae]nce|er|ic|[ai]ble|ant|e?ment|ent|(?<=[st])ion|ou|ism|ate|iti|ous|ive|ize)$/;

/** How many times a vowel is followed by a consonant: roughly, the syllables. */
const syllables = (base: string): number => base.match(/(?:[aeiou]|(?<=[^aeiou])y)[^aeiou]/g)?.length ?? 0;
const hasVowel = (base: string): boolean => /[aeiou]|.y/.test(base);
const endsShort = (base: string): boolean => /[^aeiou][aeiouy][^aeiouwxy]$/.test(base);

function withoutInflection(word: string): string {
  const singular = word.endsWith("s") ? word.replace(/(?<=ss|i)es$|(?<!s)s$/, "") : word;
  if (singular.endsWith("eed")) return syllables(singular.slice(0, -3)) > 0 ? singular.slice(0, -1) : singular;
  const base = singular.replace(/(?:ed|ing)$/, "");
  if (base === singular || !hasVowel(base)) return singular;
  if (/(?:at|bl|iz)$/.test(base)) return `${base}e`;
  if (base.length > 3 && /([^aeioulsz])\1$/.test(base)) return base.slice(0, -1);
  return syllables(base) === 1 && endsShort(base) ? `${base}e` : base;
}

function replaceEnding(word: string, ending: RegExp, replacements: Record<string, string>, least: number): string {
  const match = ending.exec(word);
  if (!match) return word;
  const base = word.slice(0, match.index);
  return syllables(base) >= least ? base + (replacements[match[0]] ?? "") : word;
}

export function stem(inflected: string): string {
  const word = IRREGULAR.get(inflected) ?? inflected;
  if (word.length < 4) return word;
  let result = withoutInflection(word.replace(/(?<=.{3})is(?=(?:e[sdr]?|ing|ations?)$)/, "iz"));
  if (result.endsWith("y") && hasVowel(result.slice(0, -1))) result = `${result.slice(0, -1)}i`;
  result = replaceEnding(result, DERIVED_ENDING, DERIVED, 1);
  result = replaceEnding(result, ADJECTIVAL_ENDING, ADJECTIVAL, 1);
  result = replaceEnding(result, RESIDUAL_ENDING, {}, 2);
  if (result.endsWith("e")) {
    const base = result.slice(0, -1);
    const count = syllables(base);
    if (count > 1 || (count === 1 && !endsShort(base))) result = base;
  }
  return result.endsWith("ll") && syllables(result) > 1 ? result.slice(0, -1) : result;
}
