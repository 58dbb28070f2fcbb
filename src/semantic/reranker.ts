import type { Context } from "../config/context.js";
import { hasModel, isSemanticOn, modelFolder, runtimeFolder } from "./locations.js";
import { loadRuntime, type Runtime } from "./runtime.js";
import { loadTextModel } from "./text-model.js";

/** The result is the cross-encoder's log odds that the passage answers the query, from about -11 to 11. */
export type Reranker = (query: string, passage: string) => Promise<number>;

export async function loadReranker(runtime: Runtime, folder: string): Promise<Reranker> {
  const run = await loadTextModel(runtime, folder);
  return async (query, passage) => {
    const { data } = await run(query, passage);
    if (data.length !== 1) throw new Error("it gives no single score, so it is not a cross-encoder");
    return data[0] as number;
  };
}

const loaded = new Map<string, Promise<Reranker>>();

/** The result is undefined when the re-ranker is switched off or was never fetched. The first call loads the model. */
export function openReranker(context: Context): Reranker | undefined {
  const { folders, settings } = context;
  if (!settings.reranker_enabled || !isSemanticOn(context) || !hasModel(folders, settings.semantic_reranker)) return;
  const folder = modelFolder(folders, settings.semantic_reranker);
  return async (query, passage) => {
    const reranker = loaded.get(folder) ?? loadReranker(loadRuntime(runtimeFolder(folders)), folder);
    loaded.set(folder, reranker);
    return (await reranker)(query, passage);
  };
}
