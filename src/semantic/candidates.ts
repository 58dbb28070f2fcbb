import type { Database } from "../core/sqlite.js";
import { loadCandidates, type NoteFilter } from "../search/candidates.js";
import { type RankedNote, type Ranking, type RankOptions, weighMatches } from "../search/rank.js";
import type { Comparison, Nearness } from "./vector-table.js";

/** A candidate is a note that the words or the meaning of a query led to. */
export interface HybridCandidate {
  lexical: RankedNote;
  /** This is missing until the note has been embedded. */
  near?: Nearness;
  /** This is how closely the query matches the title's least matched token. Only the best few notes have it. */
  titleEcho?: number;
  /** These are the cross-encoder's log odds, if it was asked. */
  judged?: number;
}

/** The result holds the `count` nearest notes of the index that pass the filter. The nearest comes first. */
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

/** The candidates are the best matches by words and as many by meaning. Each is scored both ways. */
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
