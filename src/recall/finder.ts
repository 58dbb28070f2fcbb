import type { Context } from "../config/context.js";
import { usesPostgres } from "../postgres/settings.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import type { Watcher } from "../semantic/keep-embedded.js";
import { type Finder, type LocalFinder, lexicalFinder } from "./local-finder.js";

/** The code for semantic search and PostgreSQL loads only when they are on. A batch waits for both. */
export async function openFinder(
  context: Context,
  indexedVaults: IndexedVault[],
  { lexical, batch = false }: { lexical?: boolean; batch?: boolean } = {},
  watcher?: Watcher,
): Promise<Finder> {
  let local: LocalFinder = lexicalFinder(context);
  if (context.settings.semantic_search && !lexical) {
    const { SemanticFinder } = await import("./semantic-finder.js");
    local = await new SemanticFinder(context, indexedVaults, watcher).catchUp(batch);
  }
  if (usesPostgres(context)) {
    const { postgresFinder } = await import("./postgres-finder.js");
    return postgresFinder(context, indexedVaults, local, { isPatient: batch, note: (line) => watcher?.note(line) });
  }
  return {
    search: (text, options) => local.search(text, options, indexedVaults),
    recall: (request) => local.recall(request, indexedVaults),
  };
}
