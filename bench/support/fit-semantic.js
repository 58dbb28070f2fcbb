/* Writes src/semantic/weights.ts. It never reads the held-out prompts. Usage: node <this file> <data> */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { load } from "./load.js";
import { fit, logOdds } from "./logistic.js";
import { projectVaults, recallCases, smallerVaults } from "./recall-sets.js";
import { rememberedModels } from "./remembered-models.js";
import { putQuestions } from "./semantic-index.js";

/** The share of the silent prompts that must stay silent: above 95%, since unseen prompts will do a little worse. */
const SILENCE = { byBoth: 0.97, byMeaningAlone: 0.992 };
/** So that rounding the weights does not tip the last of them. */
const MARGIN = 0.05;
/** Log odds this near to even are those that the cross-encoder is asked about, or nearly. */
const UNSURE = 2.5;

const data = process.argv[2] ?? process.env.MEMENTO_TEST_DATA;
const scratch = mkdtempSync(join(tmpdir(), "memento-fit-"));
const models = await rememberedModels();
const { scoreCandidates } = await load("src/semantic/hybrid.ts");
const { rerank } = await load("src/semantic/rerank.ts");
const { rerankerLead, featuresOf } = await load("src/semantic/confidence.ts");

function examineAll(set, importance) {
  return putQuestions(scratch, set, models, "recall", async ({ indexed, table, question, options, relevant }) => {
    const { found, query } = await scoreCandidates(indexed.database, table, question, options);
    await rerank(table, found, query, question);
    const isSilent = relevant.length === 0;
    const rows = found.map((entry) => {
      const { plainShare: _, ...signs } = featuresOf(entry);
      const isRight = relevant.includes(entry.lexical.note.path);
      const weight = importance * (isSilent ? 2 : isRight ? 1 : 0.3);
      return { signs: { ...signs, bias: 1 }, lead: rerankerLead(entry, found), isRight, weight };
    });
    return { isSilent, rows };
  });
}

const { tuning, added } = recallCases(data);
const cases = [...tuning, ...added];
const silent = cases.filter(({ relevant }) => relevant.length === 0);
const whole = await examineAll([{ vault: join(data, "notes-til"), cases }], 1);
const small = [8, 150].flatMap((size) => smallerVaults(data, scratch, cases, size));
const others = await examineAll(
  [...small, ...[1, 6, 24].flatMap((size) => projectVaults(scratch, size, silent))],
  0.35,
);
rmSync(scratch, { recursive: true });

const rows = [...whole, ...others].flatMap((prompt) => prompt.rows);
const weights = fit(rows);
const unsure = rows
  .map((row) => ({ ...row, signs: { lead: row.lead, bias: 1 }, offset: logOdds(weights, row.signs) }))
  .filter(({ offset, lead }) => Math.abs(offset) < UNSURE && lead !== 0);
const { lead: rerankerWeight } = fit(unsure);

const byMeaning = fit(
  rows.map(({ signs: { cosine, titleEcho, smallVault, bias }, ...row }) => ({
    ...row,
    signs: { cosine, titleEcho, smallVault, bias },
  })),
);

/** Adds to the weight of `sign` as much as leaves `share` of the silent prompts silent. */
function calibrate(model, sign, prompts, share) {
  const roomOf = ({ signs, lead }) => -(logOdds(model, signs) + rerankerWeight * lead) / signs[sign];
  const rooms = prompts.filter(({ isSilent }) => isSilent).map((prompt) => Math.min(...prompt.rows.map(roomOf)));
  model[sign] += rooms.sort((a, b) => b - a)[Math.ceil(share * rooms.length) - 1] - MARGIN;
}
for (const [model, share] of [
  [weights, SILENCE.byBoth],
  [byMeaning, SILENCE.byMeaningAlone],
]) {
  calibrate(model, "bias", whole, share);
  calibrate(model, "smallVault", others, share);
}

const rounded = (value) => Number(value.toFixed(2));
const lines = (model) => Object.entries(model).map(([name, weight]) => `  ${name}: ${rounded(weight)},\n`);
const source = `/* These logistic models say whether a note answers a prompt. \`node bench/support/fit-semantic.js\` writes this file. */

export const BY_BOTH = {\n${lines(weights).join("")}};

export const BY_MEANING_ALONE = {\n${lines(byMeaning).join("")}};

export const RERANKER_WEIGHT = ${rounded(rerankerWeight)};
`;
writeFileSync(join(import.meta.dirname, "../../src/search/semantic/weights.ts"), source);
console.log(source);
