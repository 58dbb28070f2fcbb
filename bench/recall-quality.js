import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { plainBm25 } from "./support/plain-bm25.js";
import { locomoVaults, projectVaults, recallCases, smallerVaults, writeNote } from "./support/recall-sets.js";

const MEMENTO = join(import.meta.dirname, "../dist/memento.cjs");
const STAGES = ["prf_enabled", "rrf_enabled", "ppr_enabled", "multi_hop_enabled"];

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const shown = (values, digits = 2) => (values.length > 0 ? mean(values.map(Number)).toFixed(digits) : "");
const isSilent = ({ relevant }) => relevant.length === 0;
const isHit = ({ relevant, found }) => found.slice(0, 4).some(({ path }) => relevant.includes(path));
const hits = (answers) => shown(answers.filter((each) => !isSilent(each)).map(isHit));
const silences = (answers) => shown(answers.filter(isSilent).map(({ found }) => found.length === 0));
const withFound = (cases, results) => cases.map((each, at) => ({ ...each, found: results[at] }));

/** Puts every case of a set to the built `search` or `recall`. */
function ask(home, command, set) {
  return set.flatMap(({ vault, cases }) => {
    const input = cases.map(({ prompt }) => JSON.stringify({ prompt, query: prompt })).join("\n");
    const options = { env: { HOME: home }, cwd: home, input, encoding: "utf8", maxBuffer: 2 ** 28 };
    const lines = execFileSync(process.execPath, [MEMENTO, command, "--batch", "--dir", vault], options);
    const results = lines.trim().split("\n").map(JSON.parse);
    return withFound(cases, command === "recall" ? results.map(({ notes }) => notes) : results);
  });
}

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

function locomoFigures(answers) {
  const gain = (place) => 1 / Math.log2(place + 2);
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  const figures = answers.map(({ relevant, found }) => {
    const isRight = found.slice(0, 10).map(({ path }) => relevant.includes(path));
    const ideal = sum(relevant.slice(0, 10).map((_, place) => gain(place)));
    return [
      sum(isRight.slice(0, 5)) / relevant.length,
      sum(isRight.map((right, place) => right * gain(place))) / ideal,
    ];
  });
  return [0, 1]
    .map((column) =>
      shown(
        figures.map((pair) => pair[column]),
        3,
      ),
    )
    .join(" / ");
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
