import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.js";
import { expandPath, type Folders } from "../config/folders.js";

export const RUNTIME_PACKAGES = { "onnxruntime-node": "1.31.1", "@huggingface/tokenizers": "0.2.0" };

/** A model's folder may have its graph at these paths. The fastest comes first. */
export const GRAPH_FILES = ["onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx"];

export const runtimeFolder = (folders: Folders): string => join(folders.data, "runtime");
export const vectorsFolder = (folders: Folders): string => join(folders.cache, "vectors");

export const isFolderName = (model: string): boolean => /^~?\//.test(model);

export const graphIn = (folder: string): string | undefined =>
  GRAPH_FILES.map((file) => join(folder, file)).find((path) => existsSync(path));

/** A folder of the user's is used in place, unless it has only weights: their graph is then built in the cache. */
export function modelFolder(folders: Folders, model: string): string {
  const own = isFolderName(model) ? expandPath(model, folders.home) : undefined;
  return own && graphIn(own) ? own : join(folders.cache, "models", model.replaceAll("/", "--"));
}

export function hasModel(folders: Folders, model: string): boolean {
  const folder = modelFolder(folders, model);
  return graphIn(folder) !== undefined && existsSync(join(folder, "tokenizer.json"));
}

const hasRuntime = (folders: Folders): boolean =>
  Object.keys(RUNTIME_PACKAGES).every((name) => existsSync(join(runtimeFolder(folders), "node_modules", name)));

/** The cache is safe to delete, so with the model gone everything is lexical again, and `doctor` says why. */
export const isSemanticOn = ({ settings, folders }: Context): boolean =>
  settings.semantic_search && hasRuntime(folders) && hasModel(folders, settings.semantic_model);
