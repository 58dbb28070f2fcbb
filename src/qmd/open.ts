import type { Context } from "../config/context.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import type { AddResults } from "./qmd-results.js";
import { wantedCollections } from "./settings.js";

/** The returned function adds QMD's results to a search. Its code is loaded only for those who use QMD. */
export async function openQmd(
  context: Context,
  indexedVaults: IndexedVault[],
  warn: (text: string) => void,
): Promise<AddResults> {
  if (wantedCollections(context).length === 0) return async (own) => own;
  const { qmdResults } = await import("./qmd-results.js");
  return qmdResults(context, indexedVaults, warn);
}
