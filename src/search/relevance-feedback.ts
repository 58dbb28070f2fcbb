import type { Database } from "../core/sqlite.js";
import type { Match } from "./evidence.js";
import { frequenciesOf, splitTerms } from "./postings.js";
import { expandQuery, type Query } from "./query.js";
import { rarity } from "./rarity.js";

const FEEDBACK = { notes: 3, termsRead: 200, termsAdded: 5, share: 0.3 };

/** Pseudo-relevance feedback adds the most telling other terms of the best matches to the query. */
export function withRelevanceFeedback(database: Database, query: Query, matches: Match[]): Query {
  const votes = new Map<string, number>();
  for (const { note, text } of matches.slice(0, FEEDBACK.notes)) {
    const terms = splitTerms(`${note.titles} ${note.titles} ${note.body}`).slice(0, FEEDBACK.termsRead);
    for (const term of terms) {
      if (!query.spellings.has(term)) votes.set(term, (votes.get(term) ?? 0) + text.score / terms.length);
    }
  }
  const added = [...frequenciesOf(database, votes.keys())]
    // A term of a single note can find no other.
    .filter(([, { notes }]) => notes > 1)
    .map((entry) => ({ entry, worth: (votes.get(entry[0]) ?? 0) * rarity(entry[0], entry[1].notes, query.notes) ** 2 }))
    .sort((a, b) => b.worth - a.worth)
    .slice(0, FEEDBACK.termsAdded);
  return expandQuery(
    query,
    added.map(({ entry }) => entry),
    FEEDBACK.share,
  );
}
