import type { Reading, TokenEmbedder } from "./embedder.js";
import type { Reranker } from "./reranker.js";

export type Purpose = "search" | "recall";

/** This holds a query or a prompt, with the models that are to answer it. */
export interface SemanticQuery {
  /** Search by words uses this text. */
  text: string;
  /** The models get `gist`, and `reading` is what the embedder made of it. */
  gist: string;
  reading: Reading;
  purpose: Purpose;
  embedder: TokenEmbedder;
  reranker?: Reranker;
}
