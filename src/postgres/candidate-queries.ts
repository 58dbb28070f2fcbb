import { type Effort, listsToRead } from "../search/candidates.js";
import type { Query } from "../search/query.js";
import type { Card } from "./cards.js";
import type { Copy } from "./copies.js";
import { type Sql, storable } from "./sql.js";
import { asTsquery, inVault } from "./tokens.js";
import { tableOf } from "./vector-tables.js";

/** This many rows are read for each note wanted, which keeps a query's cost level as a vault grows. */
const ROWS_A_NOTE = 25;
const MOST_LISTS = 120;
const PASSAGES_A_NOTE = 3;
/** Among many notes that say nearly the same, a narrow walk of the graph misses the nearest. */
const SEARCH_WIDTH = { aPassage: 3, most: 1000 };

export interface Lead {
  key: string;
  card: Card;
}

/** A source gives the best leads of some kind, and says whether asking for more could bring any. */
export type Source = (count: number) => Promise<{ leads: Lead[]; hasMore: boolean }>;

/** Another copy's version of a note has no file in this one. */
type Row = Lead | { key: null };
const leadsIn = (rows: Row[]): Lead[] => rows.filter((row) => row.key !== null);
const fileOf = (content: string): string =>
  `LEFT JOIN LATERAL (SELECT key, card FROM memento.files WHERE content = ${content} AND copy = $1 LIMIT 1) AS file ON true`;

/**
 * The notes that hold the most telling terms come in the order of the local index's rough score, which counts all
 * terms.
 */
export function lexicalCandidates(sql: Sql, copy: Copy, query: Query, effort: Effort): Source {
  const lists = listsToRead(query, effort).slice(0, MOST_LISTS);
  const tokens = lists.map(({ token }) => asTsquery(inVault(copy.vault, token)));
  const sumOf = (inHead: boolean): string =>
    lists
      .flatMap((list, at) =>
        list.inHead === inHead ? `CASE WHEN tokens @@ $${at + 5} THEN ${list.gain}::real ELSE 0 END` : [],
      )
      .join(" + ") || "0";
  return async (count) => {
    if (lists.length === 0) return { leads: [], hasMore: false };
    let left = count * ROWS_A_NOTE;
    const opened = tokens.filter((_, at) => {
      const size = lists[at]?.size ?? 0;
      if (at > 0 && size > left) return false;
      left -= size;
      return true;
    });
    // The inner query unpacks a long note's tokens once, and not for each term.
    const rows = await sql<Row>(
      `SELECT key, card FROM (
         SELECT id, ${sumOf(true)} + (${sumOf(false)}) / (0.7 + 0.3 * 2 ^ round(ln(length + 1) / ln(2)) / $4) AS score
         FROM (SELECT id, length, strip(tokens) AS tokens FROM memento.contents WHERE tokens @@ $2 OFFSET 0) AS holders
         ORDER BY score DESC, id DESC LIMIT $3
       ) AS best ${fileOf("best.id")} ORDER BY score DESC, id DESC`,
      ...[copy.id, opened.join(" | "), count, query.averageLength, ...tokens],
    );
    return { leads: leadsIn(rows), hasMore: rows.length === count || opened.length < tokens.length };
  };
}

/** The candidates are the notes with the nearest passages. */
export function vectorCandidates(sql: Sql, copy: Copy, space: number, vector: string): Source {
  return async (count) => {
    const passages = count * PASSAGES_A_NOTE;
    const width = Math.min(passages * SEARCH_WIDTH.aPassage, SEARCH_WIDTH.most);
    await sql(`SET LOCAL hnsw.ef_search = ${width}; SET LOCAL hnsw.iterative_scan = relaxed_order`);
    const rows = await sql<Row & { passages: number }>(
      `SELECT key, card, passages FROM (
         SELECT content, min(distance) AS distance, count(*)::integer AS passages FROM (
           SELECT content, embedding <=> $2 AS distance FROM ${tableOf(space)} WHERE is_findable ORDER BY distance LIMIT $3
         ) AS near GROUP BY content
       ) AS best ${fileOf("best.content")} ORDER BY distance`,
      ...[copy.id, vector, passages],
    );
    return { leads: leadsIn(rows), hasMore: rows.reduce((sum, row) => sum + row.passages, 0) === passages };
  };
}

/** Like `literalMatches`, this serves a search that no term covers. It reads every card of the copy. */
export function literalCandidates(sql: Sql, copy: Copy, needle: string): Source {
  return async (count) => {
    const leads = await sql<Lead>(
      `SELECT key, card FROM memento.files, json_to_record(card) AS (title text, preview text, path text)
       WHERE copy = $1 AND strpos(lower(title || ' ' || preview), $2) > 0
       ORDER BY strpos(lower(title), $2) = 0, length(title), path COLLATE "C" LIMIT $3`,
      ...[copy.id, storable(needle), count],
    );
    return { leads, hasMore: leads.length === count };
  };
}
