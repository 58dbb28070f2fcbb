import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { lendDownloads, modelProcesses } from "../test/support/semantic.js";
import { fillerEmbedder } from "./support/filler-embedder.js";
import { median, timeProcess } from "./support/measure.js";
import { recallCases, writeNote } from "./support/recall-sets.js";
import { rememberedModels } from "./support/remembered-models.js";
import { growVault, PROJECT } from "./support/scaled-vault.js";
import { withEmbeddedVault } from "./support/semantic-index.js";
import { peakMegabytes, startServer } from "./support/warm-server.js";

const NOTES = 17_000;

async function timePrompts(home, prompts, isReranked) {
  // With no deadline, a slow answer is timed in full instead of being replaced by the lexical one.
  const settings = `semantic_search: true\nreranker_enabled: ${isReranked}\nsemantic_deadline_ms: 60000\n`;
  writeNote(home, ".config/memento-vault/memento.yml", settings);
  const server = await startServer(home, join(home, PROJECT));
  const first = await server.timePrompt(prompts[0]);
  const [bare, ours] = [[], []];
  for (const prompt of prompts) {
    bare.push(timeProcess(process.execPath, ["-e", "0"]));
    ours.push(await server.timePrompt(prompt));
  }
  const [child] = modelProcesses(server.pid);
  const peaks = { "server MB": peakMegabytes(server.pid), "models' process MB": peakMegabytes(child) };
  await server.stop();
  const ratio = (ms) => (ms / median(bare)).toFixed(2);
  return {
    way: isReranked ? "re-ranked" : "hybrid",
    "node -e 0, ms": median(bare).toFixed(1),
    median: ratio(median(ours)),
    "95th percentile": ratio(ours.toSorted((a, b) => a - b)[Math.ceil(0.95 * ours.length) - 1]),
    "first, with loading": ratio(first),
    ...peaks,
  };
}

export default async function semanticSpeed({ data, table }) {
  if (!data) return console.log("\nSemantic search: pass --data for its speed.");
  const home = mkdtempSync(join(tmpdir(), "memento-bench-"));
  try {
    const models = await rememberedModels();
    const vault = join(home, "memento");
    mkdirSync(join(home, PROJECT));
    lendDownloads(home);
    growVault(vault, NOTES, data);
    await withEmbeddedVault(
      home,
      vault,
      { ...models, embedder: await fillerEmbedder(data, models.embedder) },
      () => {},
    );
    const prompts = recallCases(data).heldOut.map(({ prompt }) => prompt);
    const rows = [await timePrompts(home, prompts, false), await timePrompts(home, prompts, true)];
    const log = join(home, ".local/state/memento/logs/capture.jsonl");
    if (readFileSync(log, { encoding: "utf8", flag: "a+" }).includes("failed"))
      throw new Error("The models did not run.");
    table(
      "Warm semantic recall at 17,000 notes, in times `node -e 0`. Targets: hybrid median 1, re-ranked 95th 8, 450 MB",
      rows,
    );
  } finally {
    rmSync(home, { recursive: true, maxRetries: 5 });
  }
}
