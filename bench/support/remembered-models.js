import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { downloads } from "../../test/support/semantic.js";
import { load } from "./load.js";
import { readJsonLines } from "./recall-sets.js";

const FOLDER = join(import.meta.dirname, "../../.cache/semantic/answers");
const EMBEDDER = "Xenova/all-MiniLM-L6-v2";
const RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2";

function remembered(model, compute) {
  const file = join(FOLDER, `${model.replace("/", "--")}.jsonl`);
  const answers = new Map(existsSync(file) ? readJsonLines(file) : []);
  mkdirSync(FOLDER, { recursive: true });
  return async (...texts) => {
    const key = createHash("sha1").update(JSON.stringify(texts)).digest("base64");
    if (!answers.has(key)) {
      answers.set(key, await compute(...texts));
      appendFileSync(file, `${JSON.stringify([key, answers.get(key)])}\n`);
    }
    return answers.get(key);
  };
}

/** The real models, each asked about a text only once: the first run takes minutes, and later ones seconds. */
export async function rememberedModels() {
  const { runtime: runtimeFolder, models } = downloads();
  const folderOf = (model) => join(models, model.replace("/", "--"));
  const runtime = (await load("src/semantic/runtime.ts")).loadRuntime(runtimeFolder);
  const embedder = await (await load("src/semantic/embedder.ts")).loadEmbedder(runtime, folderOf(EMBEDDER));
  const reranker = await (await load("src/semantic/reranker.ts")).loadReranker(runtime, folderOf(RERANKER));
  const encoded = remembered(EMBEDDER, async (text) =>
    Buffer.from((await embedder.embed([text]))[0].buffer).toString("base64"),
  );
  async function embed(texts) {
    const vectors = [];
    for (const text of texts)
      vectors.push(new Float32Array(new Uint8Array(Buffer.from(await encoded(text), "base64")).buffer));
    return vectors;
  }
  return {
    runtime,
    embedder: { model: EMBEDDER, embed, read: embedder.read },
    reranker: remembered(RERANKER, reranker),
  };
}
