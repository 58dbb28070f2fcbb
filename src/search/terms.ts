import { stem } from "./stem.js";
import { STOP_WORDS } from "./stop-words.js";

const LONGEST_TERM = 64;
const REMEMBERED_WORDS = 50_000;
/** These scripts are written without spaces, or glue particles to their words. */
const UNSPACED = /([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+)/;
/** The pattern matches a word or an identifier: `cart`, `apply_secrets`, `DEC-0054`, `i18n.ts`, `C++`. */
const WORD = /[A-Za-z0-9\u0080-\uffff]+(?:[-_.]{1,2}[A-Za-z0-9\u0080-\uffff]+){0,16}(?:\+\+|#(?!\w))?/g;
const CASE_CHANGE = /(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;

/** Unicode does not split these letters into a plain one and an accent. */
const PLAIN_LETTERS: Record<string, string> = {
  ...{ ß: "ss", ẞ: "SS", æ: "ae", Æ: "Ae", œ: "oe", Œ: "Oe", þ: "th", Þ: "Th" },
  ...{ ı: "i", ł: "l", Ł: "L", ø: "o", Ø: "O", đ: "d", Đ: "D", ð: "d", Ð: "D" },
  ...{ ς: "σ", Σ: "σ", ґ: "г", Ґ: "г" },
};
const SPECIAL_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");

const termsByWord = new Map<string, string[]>();

/**
 * Folding drops accents and all that is not a letter or digit. Unicode classes are slow to compile, so ASCII never
 * meets them.
 */
function fold(text: string): string {
  return text
    .replace(/['\u2019](?:s|d|ll|ve|re|m)\b|(?<=n)['\u2019](?=t\b)/gi, "")
    .replace(/(?<=[\u0400-\u04ff])['\u2019\u02bc](?=[\u0400-\u04ff])/g, "")
    .replace(/[\u2000-\u206f\u2190-\u2bff]/g, " ")
    .replace(/[\u0080-\uffff]+/g, (run) =>
      run
        .normalize("NFKD")
        .replace(/[\u0300-\u036f\ufe00-\ufe0f]/g, "")
        .normalize("NFC")
        .replace(SPECIAL_LETTER, (letter) => PLAIN_LETTERS[letter] ?? letter)
        .replace(/[^\p{L}\p{M}\p{N}]/gu, " ")
        .split(UNSPACED)
        .map((piece, index) => (index % 2 ? ` ${bigrams(piece).join(" ")} ` : piece))
        .join(""),
    );
}

function bigrams(run: string): string[] {
  return run.length === 1 ? [run] : Array.from({ length: run.length - 1 }, (_, at) => run.slice(at, at + 2));
}

function termOf(word: string): string[] {
  const lower = word.toLowerCase();
  if (lower.length > LONGEST_TERM || STOP_WORDS.has(lower)) return [];
  return [/^[a-z]+$/.test(lower) ? stem(lower) : lower];
}

/** An identifier is found whole, however it is punctuated, and by its parts. */
function splitWord(word: string): string[] {
  if (/^.[a-z]*$/.test(word)) return termOf(word);
  if (/^[\d.]+$/.test(word)) return termOf(word);
  const pieces = word.split(/[-_.]+/);
  if (pieces.length > 1) return [...termOf(pieces.join("")), ...pieces.flatMap(splitWord)];
  const humps = word.split(CASE_CHANGE);
  return humps.length > 1 ? [word, ...humps].flatMap(termOf) : termOf(word);
}

/** Each word that has terms gives a list of them, in order. A word's first term stands for the whole of it. */
export function termsByWords(text: string): string[][] {
  const words: string[][] = [];
  for (const word of fold(text).match(WORD) ?? []) {
    let terms = termsByWord.get(word);
    if (!terms) {
      if (termsByWord.size >= REMEMBERED_WORDS) termsByWord.clear();
      // A match is a view of `text`, and would keep all of it in memory.
      const copy = ` ${word}`.slice(1);
      terms = word.length > 4 * LONGEST_TERM ? [] : splitWord(copy);
      termsByWord.set(copy, terms);
    }
    if (terms.length > 0) words.push(terms);
  }
  return words;
}

/** Terms are lower-cased and stemmed. Stop words are dropped, CJK becomes bigrams, and numbers are kept. */
export function contentTerms(text: string): string[] {
  const terms: string[] = [];
  for (const word of termsByWords(text)) for (const term of word) terms.push(term);
  return terms;
}
