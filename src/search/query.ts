import type { Database } from "../core/sqlite.js";
import { CHATTY_STEMS } from "./common-words.js";
import { readSummary } from "./index-file.js";
import { type Frequency, frequenciesOf } from "./postings.js";
import { rarity } from "./rarity.js";
import { synonymsOf } from "./synonyms.js";
import { termsByWords } from "./terms.js";
import { formsIn } from "./word-forms.js";

const EMPHASIS = { pasted: 0.7, part: 0.5, repeat: 0.15, chatty: 0.5, subject: 0.12 };

/** Another grammatical form of a word counts as this much of a match. */
const FORM_STRENGTH = 0.9;

const FENCE = /^ {0,3}```.*$/m;

export interface QueryTerm {
  text: string;
  /** This is the term's place in `Query.terms`. */
  slot: number;
  rarity: number;
  /**
   * The weight is the rarity, lowered for pasted text and for a part of an identifier, and raised for a repeated term.
   */
  weight: number;
  /** This many notes hold the term, or its commonest synonym. */
  holders: number;
}

/** A spelling is a term of the index that matches a term of the query. */
export interface Spelling extends Frequency {
  term: QueryTerm;
  /** The strength is 1 for the term itself, and less for a synonym or another form. */
  strength: number;
}

export interface Query {
  terms: QueryTerm[];
  spellings: Map<string, Spelling>;
  /** Each distinct word is listed as its terms. */
  words: QueryTerm[][];
  /** Two terms that follow each other are stored as `first.slot * terms.length + second.slot`. */
  pairs: Set<number>;
  /**
   * These terms come from words outside pasted text that are spelled as code: `getUserById`, `apply_secrets`,
   * `DEC-0054`.
   */
  identifiers: Set<string>;
  /** The vault holds this many notes. */
  notes: number;
  averageLength: number;
}

/** "SHOP-31" is a name, and not about a shop or the number 31, as long as some note knows it. */
function knownTickets(database: Database, text: string): Set<string> {
  const tickets = text.match(/\b[A-Z]{2,10}-\d{1,7}\b/g)?.map((ticket) => ticket.replace("-", "").toLowerCase());
  return new Set(tickets && frequenciesOf(database, tickets).keys());
}

function readWords(text: string, tickets: Set<string>): Pick<Query, "terms" | "words" | "pairs"> {
  const terms = new Map<string, QueryTerm>();
  const words = new Map<QueryTerm, QueryTerm[]>();
  const uses: number[] = [];
  const neighbours: QueryTerm[] = [];
  for (const [index, part] of text.split(FENCE).entries()) {
    const emphasis = index % 2 === 1 ? EMPHASIS.pasted : 1;
    let previous: QueryTerm | undefined;
    for (const texts of termsByWords(part)) {
      const word = (tickets.has(texts[0] ?? "") ? texts.slice(0, 1) : texts).map((text, position) => {
        const term = terms.get(text) ?? { text, slot: terms.size, rarity: 0, weight: 0, holders: 0 };
        terms.set(text, term);
        term.weight = Math.max(term.weight, position > 0 ? emphasis * EMPHASIS.part : emphasis);
        uses[term.slot] = (uses[term.slot] ?? 0) + 1;
        return term;
      });
      const whole = word[0] as QueryTerm;
      words.set(whole, word);
      if (previous && previous !== whole) neighbours.push(previous, whole);
      previous = word[word.length - 1];
    }
  }
  for (const term of terms.values()) term.weight *= 1 + EMPHASIS.repeat * Math.min(2, Math.log2(uses[term.slot] ?? 1));
  const pairs = new Set<number>();
  for (let at = 0; at < neighbours.length; at += 2) {
    pairs.add((neighbours[at] as QueryTerm).slot * terms.size + (neighbours[at + 1] as QueryTerm).slot);
  }
  return { terms: [...terms.values()], words: [...words.values()], pairs };
}

function identifiersIn(text: string): Set<string> {
  const typed = text
    .split(FENCE)
    .filter((_, index) => index % 2 === 0)
    .join("\n");
  const spelled = (typed.match(/[\w-]+/g) ?? []).filter((word) =>
    /^[a-z]{2}\w*?[a-z][A-Z]|[A-Za-z]_[A-Za-z]|^[A-Z]{2,}-\d{2}/.test(word),
  );
  return new Set(termsByWords(spelled.join(" ")).map(([whole = ""]) => whole));
}

/** A word that notes often put in their titles names a subject; one that they use in passing does not. */
function subjectFactor(frequency: Frequency | undefined): number {
  return ((10 * ((frequency?.heads ?? 0) + 0.3)) / ((frequency?.notes ?? 0) + 3)) ** EMPHASIS.subject;
}

/** Any text can be a query, since nothing in it is syntax. */
export function parseQuery(database: Database, text: string): Query {
  const { notes, length } = readSummary(database);
  const { terms, words, pairs } = readWords(text, knownTickets(database, text));
  const wanted = terms.map((term) => ({ term, text: term.text, strength: 1 }));
  const forms = formsIn(database, text);
  for (const term of terms)
    for (const text of forms.get(term.text) ?? []) wanted.push({ term, text, strength: FORM_STRENGTH });
  for (const term of terms) for (const [text, strength] of synonymsOf(term.text)) wanted.push({ term, text, strength });
  const frequencies = frequenciesOf(database, new Set(wanted.map(({ text }) => text)));

  const spellings = new Map<string, Spelling>();
  for (const { term, text, strength } of wanted) {
    const frequency = frequencies.get(text);
    if (!frequency || spellings.has(text)) continue;
    spellings.set(text, { notes: frequency.notes, heads: frequency.heads, labels: frequency.labels, term, strength });
    // A rare abbreviation of a common word is common.
    term.holders = Math.max(term.holders, frequency.notes * strength ** 3);
  }
  for (const term of terms) {
    term.rarity = rarity(term.text, term.holders, notes) * (CHATTY_STEMS.has(term.text) ? EMPHASIS.chatty : 1);
    term.weight *= term.rarity * subjectFactor(frequencies.get(term.text));
  }
  return {
    terms,
    words,
    pairs,
    spellings,
    identifiers: identifiersIn(text),
    notes,
    averageLength: length / notes || 1,
  };
}

/** The added terms of the index count at a share of their full weight. */
export function expandQuery(query: Query, added: [string, Frequency][], share: number): Query {
  const [terms, spellings] = [[...query.terms], new Map(query.spellings)];
  for (const [text, frequency] of added) {
    const full = rarity(text, frequency.notes, query.notes);
    const term = { text, slot: terms.length, rarity: full, weight: full * share, holders: frequency.notes };
    terms.push(term);
    spellings.set(text, { ...frequency, term, strength: 1 });
  }
  return { ...query, terms, spellings, pairs: new Set() };
}
