import type { Database } from "../../core/sqlite.js";
import { MONTHS } from "../../core/time.js";
import { splitTerms } from "../../search/postings.js";
import { contentTerms } from "../../search/terms.js";
import { SparseSpace } from "./sparse-space.js";

const TITLE_WEIGHT = 2;
/** This bounds what one long note costs. Its lighter terms hardly move a cosine. */
const TERMS_A_NOTE = 100;
const NOTES_A_READ = 500;

/** A tally holds a note's terms by their numbers, and how often the note holds each. */
interface Tally {
  terms: Int32Array;
  counts: Float32Array;
}

/** The index adds each note's month and year to its terms, and notes of one month have no topic in common. */
const DATE_TERMS = new Set(contentTerms(MONTHS.join(" ")));
const isTopical = (term: string): boolean => !DATE_TERMS.has(term) && !/^[\d.]+$/.test(term);

function* termsOfNotes(index: Database, ids: number[]): Generator<{ head: string[]; body: string[] }> {
  for (let done = 0; done < ids.length; done += NOTES_A_READ) {
    // Tags are read rather than labels, which hold the folder too. Where a note is filed is not what it says.
    const rows = index.all<{ titles: string; tags: string; body: string }>(
      `SELECT titles, tags, body FROM (SELECT value AS wanted FROM json_each(?))
       LEFT JOIN notes ON id = wanted LEFT JOIN note_terms ON note = wanted`,
      JSON.stringify(ids.slice(done, done + NOTES_A_READ)),
    );
    for (const { titles, tags, body } of rows)
      yield { head: [...splitTerms(titles), ...contentTerms(tags)], body: splitTerms(body) };
  }
}

/** `holders` says how many notes hold each term. */
function tallyTerms(index: Database, ids: number[]): { tallies: Tally[]; holders: number[] } {
  const numbers = new Map<string, number>();
  const holders: number[] = [];
  const counts: number[] = [];
  const tallies: Tally[] = [];
  for (const { head, body } of termsOfNotes(index, ids)) {
    const held: number[] = [];
    const add = (term: string, weight: number): void => {
      let number = numbers.get(term);
      if (number === undefined) {
        number = isTopical(term) ? holders.push(0) - 1 : -1;
        numbers.set(term, number);
        if (number >= 0) counts.push(0);
      }
      if (number < 0) return;
      if (counts[number] === 0) held.push(number);
      counts[number] = (counts[number] as number) + weight;
    };
    for (const term of head) add(term, TITLE_WEIGHT);
    for (const term of body) add(term, 1);
    tallies.push({ terms: new Int32Array(held), counts: new Float32Array(held.map((term) => counts[term] as number)) });
    for (const term of held) {
      holders[term] = (holders[term] as number) + 1;
      counts[term] = 0;
    }
  }
  return { tallies, holders };
}

/** The space holds the TF-IDF vectors of these notes of the index, in their order. */
export function termSpace(index: Database, ids: number[]): SparseSpace {
  const { tallies, holders } = tallyTerms(index, ids);
  const rarity = holders.map((count) => 1 + Math.log((1 + ids.length) / (1 + count)));
  const room = tallies.reduce((sum, { terms }) => sum + Math.min(terms.length, TERMS_A_NOTE), 0);
  const [starts, columns, values] = [new Int32Array(ids.length + 1), new Int32Array(room), new Float32Array(room)];
  const weights = new Float64Array(holders.length);
  let cells = 0;
  for (const [row, { terms, counts }] of tallies.entries()) {
    for (const [at, term] of terms.entries())
      weights[term] = (1 + Math.log(counts[at] as number)) * (rarity[term] as number);
    const kept = [...terms].sort((a, b) => (weights[b] as number) - (weights[a] as number)).slice(0, TERMS_A_NOTE);
    const length = Math.hypot(...kept.map((term) => weights[term] as number));
    for (const term of kept) {
      // A term of one note alone counts towards its length, and can match nothing.
      if (holders[term] === 1) continue;
      columns[cells] = term;
      values[cells++] = (weights[term] as number) / length;
    }
    starts[row + 1] = cells;
  }
  return new SparseSpace({ starts, columns: columns.subarray(0, cells), values }, holders.length);
}
