import type { Database } from "../core/sqlite.js";
import { loadCandidates, type NoteFilter } from "../search/candidates.js";
import { type RankedNote, type Ranking, type RankOptions, weighMatches } from "../search/rank.js";
import type { Comparison, Nearness } from "./vector-table.js";

/** A note that the words or the meaning of a query led to. */
export interface HybridCandidate {
  lexical: RankedNote;
  /** Missing until the note has been embedded. */
  near?: Nearness;
  /** Of the best few only: how nearly the query says the token of the title that it says least. */
  titleEcho?: number;
  /** The cross-encoder's log odds, if it was asked. */
  judged?: number;
}

/** The `count` nearest notes of the index that pass the filter, nearest first. */
export function nearestNotes(index: Database, comparison: Comparison, filter: NoteFilter, count: number) {
  for (let wanted = count * 4; ; wanted *= 8) {
    const paths = comparison.nearest(wanted);
    const notes = index.all<{ id: number; path: string; stamp: string }>(
      `SELECT id, path, stamp FROM (SELECT value AS wanted FROM json_each(?)) CROSS JOIN notes ON path = wanted
       WHERE (${filter.where}) LIMIT ?`,
      ...[JSON.stringify(paths), ...filter.values, count],
    );
    if (notes.length >= count || paths.length < wanted) return notes.filter((note) => comparison.nearness(note));
  }
}

/** The best matches by words and as many by meaning, each with what both have to say of it. */
export function hybridCandidates(
  index: Database,
  comparison: Comparison,
  text: string,
  options: RankOptions,
): { found: HybridCandidate[]; query: Ranking["query"] } {
  const ids = nearestNotes(index, comparison, options.filter, options.effort.weighed).map(({ id }) => id);
  const { ranked, query } = weighMatches(
    index,
    text,
    options,
    loadCandidates(index, ids, options.filter, options.effort),
  );
  return { found: ranked.map((lexical) => ({ lexical, near: comparison.nearness(lexical.note) })), query };
}
