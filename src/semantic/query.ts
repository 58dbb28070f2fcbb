import type { Reading, TokenEmbedder } from "./embedder.js";
import type { Reranker } from "./reranker.js";

export type Purpose = "search" | "recall";

/** A query or a prompt, with the models that are to answer it. */
export interface SemanticQuery {
  /** For search by words. */
  text: string;
  /** For the models, and what the embedder made of it. */
  gist: string;
  reading: Reading;
  purpose: Purpose;
  embedder: TokenEmbedder;
  reranker?: Reranker;
}
