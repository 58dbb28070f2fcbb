import { cpSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Context } from "../../config/context.js";
import { describeError, MementoError } from "../../core/errors.js";
import { makePrivateFolder } from "../../core/files.js";
import { loadEmbedder } from "../embedder.js";
import { hasModel, isFolderName, modelFolder, runtimeFolder } from "../locations.js";
import { loadReranker } from "../reranker.js";
import { loadRuntime } from "../runtime.js";
import { fetchModel } from "./fetch-model.js";
import { fetchRuntime, isRuntimeCurrent } from "./fetch-runtime.js";
import { modelSource, type Progress } from "./model-source.js";

export interface Reporter {
  note(text: string): void;
  progress: Progress;
}

/** A part is fetched to `at` and tried there, and only then moved `home`. The two are equal for one that we have. */
interface Part {
  at: string;
  home: string;
}

function moveHome({ at, home }: Part): void {
  if (at === home) return;
  const partial = `${home}.partial`;
  makePrivateFolder(dirname(home));
  rmSync(partial, { recursive: true, force: true });
  cpSync(at, partial, { recursive: true, verbatimSymlinks: true });
  rmSync(home, { recursive: true, force: true });
  renameSync(partial, home);
}

async function tryOut(model: string, { at, home }: Part, run: () => Promise<unknown>): Promise<void> {
  try {
    await run();
  } catch (error) {
    const hint =
      at === home && !isFolderName(model)
        ? `Remove ${home}, then run this again.`
        : "Choose another model in the settings.";
    throw new MementoError("model", `${model} does not run: ${(error as Error).message.split("\n")[0]}`, hint, error);
  }
}

/**
 * Only the missing parts of the runtime and the models are fetched. Unless the runtime and the embedding model both
 * run, the call throws with nothing changed. The re-ranker is optional: the result is its problem, if it has one.
 */
export async function fetchParts(context: Context, reporter: Reporter): Promise<string | undefined> {
  const { folders, settings } = context;
  const staging = mkdtempSync(join(tmpdir(), "memento-semantic-"));

  async function modelPart(model: string, name: string): Promise<Part> {
    const home = modelFolder(folders, model);
    if (hasModel(folders, model)) return { at: home, home };
    const source = modelSource(context, model, (...bar) => reporter.progress(...bar));
    await fetchModel(model, source, join(staging, name));
    return { at: join(staging, name), home };
  }

  async function runtimePart(): Promise<Part> {
    const home = runtimeFolder(folders);
    if (isRuntimeCurrent(home)) return { at: home, home };
    reporter.note("Installing the ONNX runtime with npm…");
    await fetchRuntime(context, join(staging, "runtime"));
    return { at: join(staging, "runtime"), home };
  }

  try {
    const { semantic_model: embedding, semantic_reranker: reranking } = settings;
    const embedder = await modelPart(embedding, "embedder");
    const runtime = await runtimePart();
    await tryOut(embedding, embedder, async () =>
      (await loadEmbedder(loadRuntime(runtime.at), embedder.at, embedding)).embed(["a trial"]),
    );
    let problem: string | undefined;
    try {
      if (settings.reranker_enabled) {
        const reranker = await modelPart(reranking, "reranker");
        await tryOut(reranking, reranker, async () =>
          (await loadReranker(loadRuntime(runtime.at), reranker.at))("a trial", "a passage"),
        );
        moveHome(reranker);
      }
    } catch (error) {
      problem = describeError(error);
    }
    moveHome(embedder);
    moveHome(runtime);
    return problem;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
