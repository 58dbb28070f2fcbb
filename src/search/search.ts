import { oneLine } from "../core/text.js";
import type { Candidate, NoteFilter } from "./candidates.js";
import type { IndexedVault } from "./indexed-vaults.js";
import { type NoteRow, noteRows } from "./note-rows.js";
import type { PriorContext } from "./prior.js";
import { type Ranking, type RankOptions, rankNotes } from "./rank.js";

export interface SearchResult extends NoteRow {
  score: number;
  /** The vault's folder is set for a note from `extra_vaults`. */
  vault?: string;
  /** The collection is set for a note that QMD added. */
  qmd?: string;
}

export interface SearchOptions extends PriorContext {
  limit: number;
  filter?: NoteFilter;
}

const EVERY_NOTE: NoteFilter = { where: "1", values: [] };

/**
 * A literal search finds what no term covers: stop words or signs alone (`where`, `<=>`), part of a word, or one
 * Chinese character.
 */
function literalMatches({ database }: IndexedVault, text: string, filter: NoteFilter, limit: number) {
  const needle = oneLine(text).toLowerCase();
  if (needle === "") return [];
  return database
    .all<Pick<Candidate, "id"> & { score: number }>(
      `SELECT id, 1 + (instr(lower(title), ?) > 0) AS score FROM notes
       WHERE instr(lower(title || ' ' || preview), ?) AND (${filter.where}) ORDER BY score DESC, length(title), path LIMIT ?`,
      ...[needle, needle, ...filter.values, limit],
    )
    .map(({ id, score }) => ({ note: { id }, score }));
}

export function searchRankOptions({ limit, filter = EVERY_NOTE, ...viewpoint }: SearchOptions): RankOptions {
  const pool = Math.max(60, 2 * limit);
  const effort = { postings: 400_000, lists: 200, pool, weighed: pool / 2, bodyChars: 2 ** 24 };
  return { ...viewpoint, filter, effort };
}

/**
 * The best `limit` notes of all the indexed vaults are returned, best first. Semantic search supplies each vault's
 * ranking in `given`.
 */
export function searchNotes(
  indexedVaults: IndexedVault[],
  text: string,
  options: SearchOptions,
  given?: Ranking[],
): SearchResult[] {
  const { limit, filter = EVERY_NOTE } = options;
  const results = indexedVaults.flatMap((indexed, at) => {
    const { notes } = given?.[at] ?? rankNotes(indexed.database, text, searchRankOptions(options));
    const found = notes.length > 0 ? notes.slice(0, limit) : literalMatches(indexed, text, filter, limit);
    const rows = noteRows(
      indexed.database,
      found.map(({ note }) => note.id),
    );
    return rows.map((row, place) => ({
      ...row,
      score: Number((found[place]?.score ?? 0).toPrecision(4)),
      vault: indexed.isExtra ? indexed.vault : undefined,
    }));
  });
  return results.sort((a, b) => b.score - a.score).slice(0, limit);
}
