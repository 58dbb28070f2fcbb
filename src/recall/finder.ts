import type { Context } from "../config/context.js";
import { usesPostgres } from "../postgres/settings.js";
import type { Shelf } from "../search/indexed-vaults.js";
import type { Watcher } from "../semantic/keep-embedded.js";
import { byWords, type Finder, type LocalFinder } from "./local-finder.js";

/** Finds by meaning, and through PostgreSQL, when those are on, and otherwise loads none of their code. A batch waits for both. */
export async function openFinder(
  context: Context,
  shelves: Shelf[],
  { lexical, batch = false }: { lexical?: boolean; batch?: boolean } = {},
  watcher?: Watcher,
): Promise<Finder> {
  let local: LocalFinder = byWords(context);
  if (context.settings.semantic_search && !lexical) {
    const { ByMeaning } = await import("./semantic-finder.js");
    local = await new ByMeaning(context, shelves, watcher).catchUp(batch);
  }
  if (usesPostgres(context)) {
    const { finderOnServer } = await import("./postgres-finder.js");
    return finderOnServer(context, shelves, local, { isPatient: batch, note: (line) => watcher?.note(line) });
  }
  return {
    search: (text, options) => local.search(text, options, shelves),
    recall: (request) => local.recall(request, shelves),
  };
}
