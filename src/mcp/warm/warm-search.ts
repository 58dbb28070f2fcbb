import type { Context } from "../../config/context.js";
import { usesPostgres } from "../../postgres/settings.js";
import type { IndexedVault } from "../../search/indexed-vaults.js";
import { type SearchOptions, type SearchResult, searchNotes } from "../../search/search.js";
import { warmModels } from "./warm-models.js";

/** The search uses all that the settings switch on. Lexical search of the local index answers when the rest cannot. */
export async function warmSearch(
  context: Context,
  indexedVaults: IndexedVault[],
  query: string,
  options: SearchOptions,
): Promise<SearchResult[]> {
  if (usesPostgres(context))
    return (await import("./warm-postgres.js")).searchOnServer(context, indexedVaults, query, options);
  return (await warmModels.search(context, query, options)) ?? searchNotes(indexedVaults, query, options);
}
