import type { Context } from "../../config/context.js";
import { isSemanticOn, modelFolder, runtimeFolder } from "./locations.js";
import { loadRuntime, type Runtime, type Tensor } from "./runtime.js";
import { loadTextModel } from "./text-model.js";

export interface Embedder {
  /** Vectors of different models cannot be compared. */
  model: string;
  /** A vector of length 1 for each text, of which the first 256 tokens count. */
  embed(texts: string[]): Promise<Float32Array[]>;
}

/** The mean of the tokens' vectors, scaled to length 1. */
function pooled({ data, dims }: Tensor<Float32Array>): Float32Array {
  const width = dims.at(-1) ?? data.length;
  const sum = new Float32Array(width);
  for (let start = 0; start < data.length; start += width) {
    for (let at = 0; at < width; at++) sum[at] = (sum[at] as number) + (data[start + at] as number);
  }
  const length = Math.hypot(...sum) || 1;
  return sum.map((value) => value / length);
}

export async function loadEmbedder(runtime: Runtime, folder: string, model: string): Promise<Embedder> {
  const run = await loadTextModel(runtime, folder);
  return {
    model,
    async embed(texts) {
      const vectors: Float32Array[] = [];
      for (const text of texts) vectors.push(pooled(await run(text)));
      return vectors;
    },
  };
}

const loaded = new Map<string, Embedder>();

/** Undefined when semantic search is off. A process loads a model once, which takes a few tenths of a second. */
export async function openEmbedder(context: Context): Promise<Embedder | undefined> {
  if (!isSemanticOn(context)) return undefined;
  const { folders, settings } = context;
  const folder = modelFolder(folders, settings.semantic_model);
  const embedder =
    loaded.get(folder) ?? (await loadEmbedder(loadRuntime(runtimeFolder(folders)), folder, settings.semantic_model));
  loaded.set(folder, embedder);
  return embedder;
}
