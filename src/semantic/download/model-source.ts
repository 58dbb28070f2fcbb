import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../../config/context.js";
import { expandPath } from "../../config/folders.js";
import { MementoError } from "../../core/errors.js";
import { unlessMissing } from "../../core/files.js";
import { fetchFor, networkReason } from "../../core/http.js";
import { isFolderName } from "../locations.js";

const HUB = "https://huggingface.co";
/** Recall's confidences were fitted to these commits of the default models. Any other model is taken from `main`. */
const REVISIONS: Readonly<Record<string, string>> = {
  "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
  "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
};
const STALL_MS = 30_000;
const MEGABYTE = 1_000_000;
/** The hub answers 401 for a model that does not exist, so as not to give away private names. */
const NOT_SERVED = [401, 403, 404];

export type Progress = (label: string, done: number, total: number) => void;

/** A source returns a file of a model, or undefined when the model has none of that name. */
export type ModelSource = (file: string) => Promise<Buffer | undefined>;

async function download(
  fetch: typeof globalThis.fetch,
  url: string,
  onMegabytes: (done: number, total: number) => void,
): Promise<Buffer | undefined> {
  const stop = new AbortController();
  const stall = setTimeout(() => stop.abort(new Error("it stopped answering")), STALL_MS);
  try {
    const response = await fetch(url, { signal: stop.signal });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      if (NOT_SERVED.includes(response.status)) return undefined;
      throw new Error(`it answered ${response.status}`);
    }
    const total = Math.floor(Number(response.headers.get("content-length")) / MEGABYTE);
    const chunks: Uint8Array[] = [];
    let [bytes, shown] = [0, 0];
    for await (const chunk of response.body) {
      stall.refresh();
      chunks.push(chunk);
      bytes += chunk.length;
      const done = Math.min(total, Math.floor(bytes / MEGABYTE));
      if (done > shown) onMegabytes(done, total);
      shown = done;
    }
    return Buffer.concat(chunks);
  } finally {
    clearTimeout(stall);
  }
}

export function modelSource({ env, folders }: Context, model: string, progress: Progress): ModelSource {
  if (isFolderName(model)) {
    return async (file) => unlessMissing(() => readFileSync(join(expandPath(model, folders.home), file)));
  }
  const hub = (env.HF_ENDPOINT || HUB).replace(/\/+$/, "");
  const fetch = fetchFor(env);
  return (file) =>
    download(fetch, `${hub}/${model}/resolve/${REVISIONS[model] ?? "main"}/${file}`, (done, total) =>
      progress(`Downloading ${model}, MB`, done, total),
    ).catch((error: Error) => {
      throw new MementoError(
        "download",
        `${model} could not be downloaded from ${hub} (${networkReason(error)})`,
        "Check the network and HTTPS_PROXY, or set the model's setting to a folder that holds it.",
        error,
      );
    });
}
