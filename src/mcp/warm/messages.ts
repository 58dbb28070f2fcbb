import type { Context } from "../../config/context.js";
import type { ServerCandidates } from "../../postgres/server-candidates.js";
import type { PromptAnswer, PromptRequest } from "../../recall/notes-for-prompt.js";
import type { SearchOptions, SearchResult } from "../../search/search.js";
import type { Purpose } from "../../semantic/query.js";

/** The server can ask these tasks of the process that holds the models. */
export interface Tasks {
  load(context: Context): Promise<void>;
  vectorOf(context: Context, text: string, purpose: Purpose): Promise<Float32Array | undefined>;
  recall(
    context: Context,
    request: PromptRequest,
    serverCandidates: ServerCandidates[],
  ): Promise<PromptAnswer | undefined>;
  search(
    context: Context,
    query: string,
    options: SearchOptions,
    serverCandidates: ServerCandidates[],
  ): Promise<SearchResult[]>;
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
