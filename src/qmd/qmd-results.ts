import { join } from "node:path";
import type { Context } from "../config/context.js";
import { realPath } from "../core/files.js";
import { problemText } from "../core/problem-text.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import type { SearchOptions, SearchResult } from "../search/search.js";
import { readCollections } from "./collections.js";
import { askQmd, findQmd } from "./program.js";
import { locate, rowOf } from "./rows.js";
import { wantedCollections } from "./settings.js";

/** Filters and duplicates are applied to QMD's answer, so it is asked for more than is shown. */
const SPARE_HITS = 50;

type Limits = Pick<SearchOptions, "limit" | "filter">;

/** Such a function merges QMD's results for a query into our own. It never throws. */
export type AddResults = (own: SearchResult[], query: string, limits: Limits) => Promise<SearchResult[]>;

/** QMD's scores are on another scale, so its nth result takes the score of our nth, and sorts just after it. */
function scoreAt(own: SearchResult[], place: number): number {
  return own[place]?.score ?? Number(((own.at(-1)?.score ?? 1) / (place - own.length + 2)).toPrecision(4));
}

export function qmdResults(
  context: Context,
  indexedVaults: IndexedVault[],
  warn: (problem: string) => void,
): AddResults {
  // memento-vault's settings name a collection whether or not QMD is there, so its absence is left to `doctor`.
  let qmd = findQmd(context);
  const add: AddResults = async (own, query, { limit, filter = { where: "1", values: [] } }) => {
    if (!qmd) return own;
    const wanted = wantedCollections(context);
    // One unknown name would make QMD refuse the whole search, and no name would make it search everything.
    const collections = readCollections(context).filter(({ name }) => wanted.includes(name));
    if (collections.length === 0) return own;
    const names = collections.map(({ name }) => name);
    const addresses = await askQmd(context, qmd, names, query, limit + SPARE_HITS);

    const ours = new Set(own.map(({ vault = context.vault, path }) => realPath(join(vault, path))));
    const seen = new Set<string>();
    const added: SearchResult[] = [];
    let place = 0;
    for (const address of addresses) {
      if (place >= limit) break;
      const hit = locate(address, collections);
      if (!hit || seen.has(hit.file)) continue;
      seen.add(hit.file);
      const row = ours.has(hit.file) ? undefined : rowOf(context, indexedVaults, hit, filter);
      if (row) added.push({ ...row, score: scoreAt(own, place), qmd: hit.collection.name });
      if (row || ours.has(hit.file)) place++;
    }
    return [...own, ...added].sort((a, b) => b.score - a.score).slice(0, limit);
  };
  return (own, query, limits) =>
    add(own, query, limits).catch((error: unknown) => {
      // A batch waits for a hung QMD only once.
      qmd = undefined;
      warn(`Searched without QMD. ${problemText(error)}`);
      return own;
    });
}
