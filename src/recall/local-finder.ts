import type { Context } from "../config/context.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import { type SearchOptions, type SearchResult, searchNotes } from "../search/search.js";
import { type PromptAnswer, type PromptRequest, recallForPrompt } from "./notes-for-prompt.js";

export interface Finder {
  search(text: string, options: SearchOptions): SearchResult[] | Promise<SearchResult[]>;
  recall(request: PromptRequest): PromptAnswer | Promise<PromptAnswer>;
}

/** A local finder ranks the notes of open indexed vaults, wherever those came from. */
export interface LocalFinder {
  search(text: string, options: SearchOptions, indexedVaults: IndexedVault[]): SearchResult[] | Promise<SearchResult[]>;
  recall(request: PromptRequest, indexedVaults: IndexedVault[]): PromptAnswer | Promise<PromptAnswer>;
  /** The vector is undefined when words alone will answer. */
  vectorOf(text: string): Promise<Float32Array | undefined>;
}

export const lexicalFinder = (context: Context): LocalFinder => ({
  search: (text, options, indexedVaults) => searchNotes(indexedVaults, text, options),
  recall: (request, indexedVaults) => recallForPrompt(context, indexedVaults, request),
  vectorOf: async () => undefined,
});
