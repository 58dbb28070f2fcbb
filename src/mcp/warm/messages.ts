import type { Context } from "../../config/context.js";
import type { PromptAnswer, PromptRequest } from "../../recall/prompt.js";
import type { SearchOptions, SearchResult } from "../../search/search.js";

/** What the server can ask of the process that holds the models. */
export interface Tasks {
  load(context: Context): Promise<void>;
  recall(context: Context, request: PromptRequest): Promise<PromptAnswer | undefined>;
  search(context: Context, query: string, options: SearchOptions): Promise<SearchResult[]>;
}

export interface Request {
  id: number;
  task: keyof Tasks;
  args: unknown[];
  /** After this time nobody waits for the answer. */
  expires: number;
}

export interface Reply {
  id: number;
  result?: unknown;
}
