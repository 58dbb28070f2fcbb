import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MementoError } from "../../core/errors.js";
import { parseJsonObject } from "../../core/files.js";
import { GRAPH_FILES } from "../locations.js";
import { type BertConfig, crossEncoderGraph, isBertCrossEncoder } from "./cross-encoder-graph.js";
import type { ModelSource } from "./model-source.js";

async function builtGraph(source: ModelSource): Promise<Buffer | undefined> {
  const config = (parseJsonObject(String(await source("config.json"))) ?? {}) as Partial<BertConfig>;
  const weights = isBertCrossEncoder(config) ? await source("model.safetensors") : undefined;
  return weights && crossEncoderGraph(config as BertConfig, weights);
}

/** A published quantised graph is preferred, then one that we quantise, then any other. */
async function fastestGraph(source: ModelSource): Promise<Buffer | undefined> {
  const [quantised = "", ...others] = GRAPH_FILES;
  let graph = (await source(quantised)) ?? (await builtGraph(source));
  for (const file of others) graph ??= await source(file);
  return graph;
}

/** `folder` receives all that is needed to run `model`. */
export async function fetchModel(model: string, source: ModelSource, folder: string): Promise<void> {
  const tokenizer = await source("tokenizer.json");
  const graph = tokenizer && (await fastestGraph(source));
  if (!tokenizer || !graph) {
    throw new MementoError(
      "not-found",
      `${model} has no ${tokenizer ? "ONNX file" : "tokenizer.json"} to be had`,
      "Check its name with `memento config`.",
    );
  }
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "tokenizer.json"), tokenizer);
  writeFileSync(join(folder, "tokenizer_config.json"), (await source("tokenizer_config.json")) ?? "{}");
  writeFileSync(join(folder, "model.onnx"), graph);
}
