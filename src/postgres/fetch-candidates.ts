import type { Context } from "../config/context.js";
import { oneLine } from "../core/text.js";
import { hasDeepPath } from "../search/deep-path.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import { splitTerms } from "../search/postings.js";
import { parseQuery } from "../search/query.js";
import { LONGEST_SUCCESSION, type RankOptions } from "../search/rank.js";
import { synonymsOf } from "../search/synonyms.js";
import { contentTerms } from "../search/terms.js";
import type { Purpose } from "../semantic/query.js";
import { filterCards, indexCandidates } from "./candidate-index.js";
import { type Lead, lexicalCandidates, literalCandidates, type Source, vectorCandidates } from "./candidate-queries.js";
import type { Copy } from "./copies.js";
import type { ServerCandidates, ServerNote } from "./server-candidates.js";
import { type Sql, storable } from "./sql.js";
import { fetchForms, fetchFrequencies } from "./tokens.js";
import { findSpace, modelKey, tableOf } from "./vector-tables.js";

/** A search or a prompt is put to the server in this form. */
export interface ServerQuery {
  purpose: Purpose;
  /** The text comes from `redactQuery`. */
  text: string;
  project?: string;
  /** This is the vector of `text`, when semantic search is on. */
  vector?: Float32Array;
  optionsFor(indexed: IndexedVault): RankOptions;
}

/** The result holds the keys of the first `count` leads that pass. A narrow filter takes more rounds. */
async function take(source: Source, count: number, keep: (leads: Lead[]) => Lead[]): Promise<string[]> {
  for (let asked = 2 * count; ; asked *= 6) {
    const { leads, hasMore } = await source(asked);
    const kept = keep(leads);
    if (kept.length >= count || !hasMore) return kept.slice(0, count).map(({ key }) => key);
  }
}

interface Detail {
  bodyChars: number;
  hasLinks: boolean;
  meaning?: { space: number; vector: string; hasPassages: boolean };
}

const linked = (condition: string): string =>
  `(SELECT json_agg(json_build_array(other.key, other.card ->> 'path')) FROM memento.files AS other
    WHERE ${condition} AND other.content IS NOT NULL)`;

export function fetchNotes(sql: Sql, copy: Copy, keys: string[], { bodyChars, hasLinks, meaning }: Detail) {
  // `+ 0` keeps the planner from reading all the copy's files in search of backlinks.
  const links = `, ${linked("other.copy = $1 AND other.key = ANY(file.links)")} AS links,
    ${linked("other.copy + 0 = $1 AND other.links @> ARRAY[file.key]")} AS backlinks`;
  const nearness =
    meaning &&
    `, LATERAL (SELECT json_agg(coalesce(nullif(1 - (embedding <=> $4), 'NaN'), 0)::real ORDER BY number) AS cosines,
       ${meaning.hasPassages ? "json_agg(passage ORDER BY number)" : "NULL"} AS passages
     FROM ${tableOf(meaning.space)} WHERE content = file.content) AS near`;
  return sql<ServerNote>(
    `SELECT file.key, stamp, card, successor, titles, labels, left(body, $3) AS body
       ${hasLinks ? links : ""} ${meaning ? ", cosines, passages" : ""}
     FROM memento.files AS file JOIN memento.texts USING (content) ${nearness ?? ""}
     WHERE copy = $1 AND file.key = ANY($2) ORDER BY content`,
    ...[copy.id, keys, bodyChars, ...(meaning ? [meaning.vector] : [])],
  );
}

/** The notes come with those that supersede them, to the end of each chain. */
async function withSuccessors(keys: string[], fetch: (keys: string[]) => Promise<ServerNote[]>): Promise<ServerNote[]> {
  const asked = new Set(keys);
  const found: ServerNote[] = [];
  for (let [wanted, steps] = [[...asked], 0]; wanted.length > 0 && steps <= LONGEST_SUCCESSION; steps++) {
    const notes = await fetch(wanted);
    found.push(...notes);
    wanted = [...new Set(notes.flatMap(({ successor }) => (successor && !asked.has(successor) ? successor : [])))];
    for (const key of wanted) asked.add(key);
  }
  return found;
}

async function hasProject(sql: Sql, copy: Copy, project: string | undefined): Promise<boolean> {
  const where = "copy = $1 AND md5(project) = md5($2)";
  return (
    !!project && (await sql(`SELECT FROM memento.files WHERE ${where} LIMIT 1`, copy.id, storable(project))).length > 0
  );
}

/**
 * The result is all that ranking needs of one copy. `local` is the indexed vault that the copy stands in for; `vault`
 * names it otherwise.
 */
export async function fetchCandidates(
  context: Context,
  sql: Sql,
  { copy, vault, local }: { copy: Copy; vault: string; local?: IndexedVault },
  { purpose, text, project, vector, optionsFor }: ServerQuery,
): Promise<ServerCandidates> {
  const { settings } = context;
  const terms = [...new Set(contentTerms(text))].flatMap((term) => [term, ...synonymsOf(term).map(([other]) => other)]);
  terms.push(...(await fetchForms(sql, copy.vault, text)));
  const counts: ServerCandidates = {
    vault,
    notes: copy.notes,
    length: copy.length,
    project: purpose === "recall" && (await hasProject(sql, copy, project)) ? project : undefined,
    frequencies: await fetchFrequencies(sql, copy.vault, terms),
    found: [],
  };
  const indexed = indexCandidates(context, counts, local);
  try {
    const { filter, effort } = optionsFor(indexed);
    // What the copy's owner holds back from their own prompts is not for a teammate's.
    const isHeld = ({ card }: Lead): boolean =>
      !local && purpose === "recall" && copy.holdsNew && card.unreviewed === 1;
    const keep = (leads: Lead[]): Lead[] => {
      const places = filterCards(
        indexed.database,
        leads.map(({ card }) => card),
        filter,
      );
      return leads.filter((lead, place) => places.has(place) && !isHeld(lead));
    };
    const keys = await take(
      lexicalCandidates(sql, copy, parseQuery(indexed.database, text), effort),
      effort.pool,
      keep,
    );
    const needle = oneLine(text).toLowerCase();
    if (keys.length === 0 && purpose === "search" && needle !== "")
      keys.push(...(await take(literalCandidates(sql, copy, needle), effort.weighed, keep)));
    const space = vector && (await findSpace(sql, copy.vault, modelKey(context)));
    const meaning = space ? { space, vector: `[${vector}]`, hasPassages: settings.reranker_enabled } : undefined;
    if (meaning)
      keys.push(...(await take(vectorCandidates(sql, copy, meaning.space, meaning.vector), effort.weighed, keep)));

    const detail = { bodyChars: effort.bodyChars, hasLinks: purpose === "search" || hasDeepPath(settings), meaning };
    const all = await withSuccessors(keys, (wanted) => fetchNotes(sql, copy, wanted, detail));
    const found = all.filter((note) => !isHeld(note));
    const titleTerms = found.flatMap(({ titles }) => splitTerms(titles));
    return {
      ...counts,
      found,
      frequencies: [...counts.frequencies, ...(await fetchFrequencies(sql, copy.vault, titleTerms))],
    };
  } finally {
    indexed.database.close();
  }
}
