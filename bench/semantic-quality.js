import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { load } from "./support/load.js";
import { hits, isSilent, locomoFigures, silences } from "./support/recall-answers.js";
import { locomoVaults, projectVaults, recallCases, smallerVaults } from "./support/recall-sets.js";
import { rememberedModels } from "./support/remembered-models.js";
import { putQuestions } from "./support/semantic-index.js";

const WAYS = ["lexical", "hybrid", "re-ranked"];
const NO_PROJECT = { name: "", project: "", root: "/", isProject: false };

const { scoreCandidates, rankByMeaning } = await load("src/semantic/hybrid.ts");
const { recallForPrompt } = await load("src/recall/notes-for-prompt.ts");
const { searchNotes } = await load("src/search/search.ts");

/** The product's own ranking, called directly so that the models' answers can be remembered between runs. */
async function answerEachWay({ context, indexed, table, question, options, ...each }) {
  const hybrid = await rankByMeaning(indexed.database, table, { ...question, reranker: undefined }, options);
  const reranked = await rankByMeaning(indexed.database, table, question, options);
  return [undefined, [hybrid], [reranked]].map((rankings) => {
    if (question.purpose === "search") {
      return { ...each, found: searchNotes([indexed], each.prompt, { ...options, limit: 10 }, rankings) };
    }
    const request = { prompt: each.prompt, place: NO_PROJECT, seen: new Set(), now: options.now, rankings };
    const { considered } = recallForPrompt(context, [indexed], request);
    return { ...each, found: considered.filter(({ verdict }) => verdict === "injected").map(({ note }) => note) };
  });
}

const RANK_CONSTANTS = [5, 60];

/** The order that fused scores give, then those of reciprocal rank fusion, on the same matches. */
async function fuseEachWay({ indexed, table, question, options, relevant }) {
  const { found } = await scoreCandidates(indexed.database, table, question, options);
  const rankings = [({ lexical }) => lexical.score, ({ near }) => near.best].map((scoreOf) =>
    found.toSorted((a, b) => scoreOf(b) - scoreOf(a)),
  );
  const byRanks = RANK_CONSTANTS.map((constant) => {
    const scoreOf = (entry) => rankings.reduce((sum, ranking) => sum + 1 / (constant + 1 + ranking.indexOf(entry)), 0);
    return found.toSorted((a, b) => scoreOf(b) - scoreOf(a));
  });
  return [found, ...byRanks].map((order) => ({ relevant, found: order.map(({ lexical }) => lexical.note) }));
}

export default async function semanticQuality({ data, table }) {
  if (!data) return console.log("\nSemantic search: pass --data for the public sets.");
  const models = await rememberedModels();
  const home = mkdtempSync(join(tmpdir(), "memento-bench-"));
  const ask = (purpose, set) => putQuestions(home, set, models, purpose, answerEachWay);

  async function recallRows(name, set) {
    const answerable = set.map(({ vault, cases }) => ({ vault, cases: cases.filter((each) => !isSilent(each)) }));
    const [recalled, searched] = [await ask("recall", set), await ask("search", answerable)];
    return WAYS.map((way, at) => {
      const answers = recalled.map((ways) => ways[at]);
      return {
        set: name,
        way,
        injected: hits(answers),
        silent: silences(answers),
        paraphrase: hits(answers.filter(({ kind }) => kind === "paraphrase")),
        "search top 4": hits(searched.map((ways) => ways[at])),
      };
    });
  }

  try {
    const { tuning, heldOut, added } = recallCases(data);
    const til = (cases) => [{ vault: join(data, "notes-til"), cases }];
    table("Semantic recall. Targets: injected 0.68, silent 0.95, paraphrase 0.35, search top 4 0.88", [
      ...(await recallRows("held out", til(heldOut))),
      ...(await recallRows("tuning half", til(tuning))),
      ...(await recallRows("held out, vaults of 8", smallerVaults(data, home, heldOut, 8))),
      ...(await recallRows("held out, vaults of 150", smallerVaults(data, home, heldOut, 150))),
      ...(await recallRows("project notes, vaults of 1 (tuned on)", projectVaults(home, 1, heldOut.filter(isSilent)))),
      ...(await recallRows("project notes, vault of 24 (tuned on)", projectVaults(home, 24, heldOut.filter(isSilent)))),
    ]);

    const locomo = locomoVaults(data, home);
    const parts = {
      "held out": await ask(
        "search",
        locomo.filter(({ isTuning }) => !isTuning),
      ),
      tuning: await ask(
        "search",
        locomo.filter(({ isTuning }) => isTuning),
      ),
    };
    table(
      "Semantic search on LoCoMo, recall@5 / NDCG@10. Targets: 0.895 / 0.84",
      Object.entries({ ...parts, all: Object.values(parts).flat() }).map(([name, answers]) => ({
        conversations: name,
        questions: answers.length,
        ...Object.fromEntries(WAYS.map((way, at) => [way, locomoFigures(answers.map((ways) => ways[at]))])),
      })),
    );

    const tuningSets = [
      til([...tuning, ...added].filter((each) => !isSilent(each))),
      locomo.filter(({ isTuning }) => isTuning),
    ];
    const fused = [];
    for (const set of tuningSets) fused.push(await putQuestions(home, set, models, "search", fuseEachWay));
    table(
      "Fusion, on the tuning data, recall@5 / NDCG@10",
      ["scores", ...RANK_CONSTANTS.map((constant) => `ranks, k = ${constant}`)].map((fusion, at) => {
        const [prompts, questions] = fused.map((answers) => locomoFigures(answers.map((ways) => ways[at])));
        return { fusion, "TIL prompts": prompts, LoCoMo: questions };
      }),
    );
  } finally {
    rmSync(home, { recursive: true });
  }
}
