import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { plainBm25 } from "./support/plain-bm25.js";
import { ask, hits, isSilent, locomoFigures, shown, silences, withFound } from "./support/recall-answers.js";
import { locomoVaults, projectVaults, recallCases, smallerVaults, writeNote } from "./support/recall-sets.js";

const STAGES = ["prf_enabled", "rrf_enabled", "ppr_enabled", "multi_hop_enabled"];

const askBaseline = (set) => set.flatMap((part) => withFound(part.cases, plainBm25(part)));

/** The baseline is given the threshold that suits these very prompts best, on the better of two scales. */
function baselineAtSilence(answers) {
  const rates = ["score", "perWord"].map((scale) => {
    const loudest = answers.filter(isSilent).map(({ found }) => found[0]?.[scale] ?? 0);
    const threshold = loudest.sort((a, b) => a - b)[Math.ceil(0.95 * loudest.length) - 1];
    return hits(answers.map((each) => ({ ...each, found: each.found.filter((note) => note[scale] > threshold) })));
  });
  return rates.sort().at(-1);
}

function recallRow(home, name, set) {
  const [recalled, baseline] = [ask(home, "recall", set), askBaseline(set)];
  const kinds = ["direct", "paraphrase", "long"].map((kind) => [
    kind,
    hits(recalled.filter((each) => each.kind === kind)),
  ]);
  return {
    set: name,
    prompts: recalled.length,
    injected: hits(recalled),
    "(BM25)": baselineAtSilence(baseline),
    silent: silences(recalled),
    ...Object.fromEntries(kinds),
    "notes each": shown(recalled.map(({ found }) => found.length).filter(Boolean), 1),
    "search top 4": hits(ask(home, "search", set)),
    "(BM25) ": hits(baseline),
  };
}

export default function recallQuality({ data, table }) {
  const home = mkdtempSync(join(tmpdir(), "memento-bench-"));
  try {
    const projects = (unrelated) =>
      [1, 6, 24].map((size) =>
        recallRow(home, `project notes, vaults of ${size} (tuned on)`, projectVaults(home, size, unrelated)),
      );
    if (!data) return table("Recall (pass --data for the public sets)", projects([]));

    const { all, tuning, heldOut, added } = recallCases(data);
    const til = (cases) => [{ vault: join(data, "notes-til"), cases }];
    table("Recall. Targets: injected 0.50, silent 0.95, search top 4 0.76", [
      recallRow(home, "recall set, held out", til(heldOut)),
      recallRow(home, "recall set, tuning half", til(tuning)),
      recallRow(home, "recall set, all", til(all)),
      ...[8, 150].map((size) =>
        recallRow(home, `held out, vaults of ${size}`, smallerVaults(data, home, heldOut, size)),
      ),
      ...projects(heldOut.filter(isSilent)),
      recallRow(home, "project notes, 6 x 8 copies (tuned on)", projectVaults(home, 6, heldOut.filter(isSilent), 8)),
    ]);

    const locomo = locomoVaults(data, home);
    const locomoTuning = locomo.filter(({ isTuning }) => isTuning);
    const parts = { "held out": locomo.filter(({ isTuning }) => !isTuning), tuning: locomoTuning, all: locomo };
    table(
      "LoCoMo, recall@5 / NDCG@10. Targets: 0.86 / 0.81",
      Object.entries(parts).map(([name, set]) => ({
        conversations: name,
        questions: set.flatMap(({ cases }) => cases).length,
        search: locomoFigures(ask(home, "search", set)),
        BM25: locomoFigures(askBaseline(set)),
      })),
    );

    const stageRows = [[], ...STAGES.map((stage) => [stage]), STAGES].map((stages) => {
      writeNote(
        home,
        ".config/memento-vault/memento.yml",
        STAGES.map((stage) => `${stage}: ${stages.includes(stage)}\n`).join(""),
      );
      const set = til([...tuning, ...added]);
      const recalled = ask(home, "recall", set);
      return {
        on: stages === STAGES ? "all four" : (stages[0] ?? "none"),
        injected: hits(recalled),
        silent: silences(recalled),
        "search top 4": hits(ask(home, "search", set)),
        LoCoMo: locomoFigures(ask(home, "search", locomoTuning)),
      };
    });
    table("The deep path's stages, on the tuning data", stageRows);
  } finally {
    rmSync(home, { recursive: true });
  }
}
