import type { Database } from "../core/sqlite.js";
import { FOREIGN_STOP_STEMS } from "./common-words.js";
import { contentTerms } from "./terms.js";
import { beginningsOf, rootsOf, shareRoot } from "./word-roots.js";

/*
 * The index stems English only, since a short note does not tell its language. The other forms of a word in another
 * language are looked up among the vault's terms when a query is read, and then count as its synonyms do.
 */

/** These bound the time that a long prompt takes. */
const MOST_WORDS = 40;
export const MOST_TERMS_A_BEGINNING = 500;
const SAMPLED_NOTES = 5;

const NOT_ASCII = /[\u00c0-\u052f]/;
const ENGLISH = /\b(?:the|and|with|that|this|from|what|how|why|when|which|does|should|you|not|are|it)\b/i;

export interface InflectedWord {
  term: string;
  roots: Map<string, number>;
  /** The word's other forms may begin with these. */
  beginnings: string[];
}

/** Polish swaps its two nasal vowels from form to form. The rest are the ways to type a letter that a keyboard lacks. */
const RESPELLINGS: Record<string, string> = { ä: "ae", ö: "oe", ø: "oe", ü: "ue", å: "aa", æ: "a", ą: "e", ę: "a" };

function spellingsOf(word: string): string[] {
  return [
    word,
    word.replace(/[äöøüåæ]|[ąę](?=[^aeiouyąę]+[aeiouyąę]*[^aeiouyąę]*i?$)/g, (letter) => RESPELLINGS[letter] ?? letter),
    word.replace(/(?<=[ao]|(?<![aeq])u)e|(?<=a)a/g, ""),
  ];
}

/**
 * Only words that may be of another language are returned. In English prose those are the ones with special letters.
 */
export function inflectedWords(text: string): InflectedWord[] {
  const isEnglish = ENGLISH.test(text);
  if (isEnglish && !NOT_ASCII.test(text)) return [];
  const typed = text.normalize("NFC").replaceAll("İ", "i").toLowerCase();
  const words = new Map<string, InflectedWord>();
  const all = [...new Set(typed.match(/(?:[a-z\u00df-\u052f]|(?<=[а-џ])['’](?=[а-џ])){3,40}/g))];
  // A quoted error does not make a prompt English.
  const special = all.filter((word) => NOT_ASCII.test(word));
  for (const word of isEnglish && special.length * 10 < all.length ? special : all) {
    const [term] = contentTerms(word);
    if (!term || words.has(term) || FOREIGN_STOP_STEMS.has(term)) continue;
    const roots = new Map<string, number>();
    for (const spelled of new Set(spellingsOf(word).flatMap(contentTerms))) {
      for (const [root, families] of rootsOf(spelled)) roots.set(root, (roots.get(root) ?? 0) | families);
    }
    if (words.set(term, { term, roots, beginnings: beginningsOf(roots) }).size >= MOST_WORDS) break;
  }
  return [...words.values()];
}

/** A term passes if it is another form of `word`. */
export const formsAmong = (word: InflectedWord, terms: string[]): string[] =>
  terms.filter(
    (term) =>
      term !== word.term &&
      word.beginnings.some((beginning) => term.startsWith(beginning)) &&
      !FOREIGN_STOP_STEMS.has(term) &&
      shareRoot(word.roots, rootsOf(term)),
  );

/** "Planet" is a form of "plan" in Swedish, and another word in English. */
function isEnglishHere(database: Database, term: string): boolean {
  const openings = database.all<{ text: string }>(
    `SELECT title || ' ' || preview AS text FROM notes
     WHERE id IN (SELECT rowid FROM postings WHERE postings MATCH ? LIMIT ${SAMPLED_NOTES})`,
    `"${term}"`,
  );
  return openings.length > 0 && openings.every(({ text }) => ENGLISH.test(text) && !NOT_ASCII.test(text));
}

/** Each term of `text` that may be of another language maps to its other forms in the index. */
export function formsIn(database: Database, text: string): Map<string, string[]> {
  const sql = `SELECT json_group_array(term) AS terms FROM (
    SELECT term FROM terms WHERE term >= ?1 AND term < ?1 || char(0xffff) AND term NOT GLOB '*[0-9]*' LIMIT ${MOST_TERMS_A_BEGINNING})`;
  const beginningWith = (beginning: string): string[] =>
    JSON.parse(database.get<{ terms: string }>(sql, beginning)?.terms ?? "[]");
  return new Map(
    inflectedWords(text).map((word) => [
      word.term,
      formsAmong(word, word.beginnings.flatMap(beginningWith)).filter(
        (form) => NOT_ASCII.test(form) || !isEnglishHere(database, form),
      ),
    ]),
  );
}
