import type { Context } from "../config/context.js";
import { type SearchOptions, type SearchResult, searchNotes } from "../search/search.js";
import type { Watcher } from "../search/semantic/keep-embedded.js";
import type { Shelf } from "../search/shelves.js";
import { type PromptAnswer, type PromptRequest, recallForPrompt } from "./prompt.js";

export interface Finder {
  search(text: string, options: SearchOptions): SearchResult[] | Promise<SearchResult[]>;
  recall(request: PromptRequest): PromptAnswer | Promise<PromptAnswer>;
}

/** Finds by meaning too when that is on, and otherwise loads none of its code. A batch waits for every vector. */
export async function openFinder(
  context: Context,
  shelves: Shelf[],
  { lexical, batch }: { lexical?: boolean; batch?: boolean } = {},
  watcher?: Watcher,
): Promise<Finder> {
  if (context.settings.semantic_search && !lexical) {
    const { ByMeaning } = await import("./by-meaning.js");
    return new ByMeaning(context, shelves, watcher).catchUp(batch);
  }
  return {
    search: (text, options) => searchNotes(shelves, text, options),
    recall: (request) => recallForPrompt(context, shelves, request),
  };
}
