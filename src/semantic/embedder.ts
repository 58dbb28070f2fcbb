import type { Context } from "../config/context.js";
import { isSemanticOn, modelFolder, runtimeFolder } from "./locations.js";
import { loadRuntime, type Runtime, type Tensor } from "./runtime.js";
import { loadTextModel } from "./text-model.js";

export interface Embedder {
  /** Vectors of different models cannot be compared. */
  model: string;
  /** Each text gets a vector of length 1. Only its first 256 tokens count. */
  embed(texts: string[]): Promise<Float32Array[]>;
}

/** A reading holds vectors of length 1: one for the whole text, and one for each token in its context. */
export interface Reading {
  vector: Float32Array;
  tokens: Float32Array[];
}

export interface TokenEmbedder extends Embedder {
  read(text: string): Promise<Reading>;
}

export function cosine(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

function scaleToUnit(vector: Float32Array): Float32Array {
  const length = Math.sqrt(cosine(vector, vector)) || 1;
  for (let at = 0; at < vector.length; at++) vector[at] = (vector[at] as number) / length;
  return vector;
}

/** The result is the mean of the tokens' vectors, scaled to length 1. */
function pooled({ data, dims }: Tensor<Float32Array>): Float32Array {
  const width = dims.at(-1) ?? data.length;
  const sum = new Float32Array(width);
  for (let start = 0; start < data.length; start += width) {
    for (let at = 0; at < width; at++) sum[at] = (sum[at] as number) + (data[start + at] as number);
  }
  return scaleToUnit(sum);
}

export async function loadEmbedder(runtime: Runtime, folder: string, model: string): Promise<TokenEmbedder> {
  const run = await loadTextModel(runtime, folder);
  return {
    model,
    async embed(texts) {
      const vectors: Float32Array[] = [];
      for (const text of texts) vectors.push(pooled(await run(text)));
      return vectors;
    },
    async read(text) {
      const output = await run(text);
      const vector = pooled(output);
      const width = vector.length;
      // The first and the last token are the model's own markers.
      const tokens = Array.from({ length: Math.max(0, output.data.length / width - 2) }, (_, at) =>
        scaleToUnit(output.data.subarray((at + 1) * width, (at + 2) * width)),
      );
      return { vector, tokens };
    },
  };
}

const loaded = new Map<string, TokenEmbedder>();

/**
 * The result is undefined when semantic search is off. A process loads a model once, which takes a few tenths of a
 * second.
 */
export async function openEmbedder(context: Context): Promise<TokenEmbedder | undefined> {
  if (!isSemanticOn(context)) return undefined;
  const { folders, settings } = context;
  const folder = modelFolder(folders, settings.semantic_model);
  const embedder =
    loaded.get(folder) ?? (await loadEmbedder(loadRuntime(runtimeFolder(folders)), folder, settings.semantic_model));
  loaded.set(folder, embedder);
  return embedder;
}
