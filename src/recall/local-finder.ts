import type { Context } from "../config/context.js";
import type { Shelf } from "../search/indexed-vaults.js";
import { type SearchOptions, type SearchResult, searchNotes } from "../search/search.js";
import { type PromptAnswer, type PromptRequest, recallForPrompt } from "./notes-for-prompt.js";

export interface Finder {
  search(text: string, options: SearchOptions): SearchResult[] | Promise<SearchResult[]>;
  recall(request: PromptRequest): PromptAnswer | Promise<PromptAnswer>;
}

/** What ranks the notes of open shelves, wherever those came from. */
export interface LocalFinder {
  search(text: string, options: SearchOptions, shelves: Shelf[]): SearchResult[] | Promise<SearchResult[]>;
  recall(request: PromptRequest, shelves: Shelf[]): PromptAnswer | Promise<PromptAnswer>;
  /** Undefined when words alone will answer. */
  vectorOf(text: string): Promise<Float32Array | undefined>;
}

export const byWords = (context: Context): LocalFinder => ({
  search: (text, options, shelves) => searchNotes(shelves, text, options),
  recall: (request, shelves) => recallForPrompt(context, shelves, request),
  vectorOf: async () => undefined,
});
