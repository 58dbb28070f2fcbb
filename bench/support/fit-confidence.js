/* Fits the weights of src/search/confidence.ts. It never reads the held-out prompts. Usage: node <this file> <data> */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { load } from "./load.js";
import { fit, logOdds } from "./logistic.js";
import { projectVaults, recallCases, smallerVaults } from "./recall-sets.js";

/** The share of the silent prompts that must stay silent: above 95%, since unseen prompts will do a little worse. */
const SILENCE = { whole: 0.974, small: 0.975 };

const data = process.argv[2] ?? process.env.MEMENTO_TEST_DATA;
const scratch = mkdtempSync(join(tmpdir(), "memento-fit-"));
const { loadContext } = await load("src/config/context.ts");
const { withFreshIndex } = await load("src/search/fresh-index.ts");
const { rankNotes } = await load("src/search/rank.ts");
const { PROMPT_EFFORT } = await load("src/recall/notes-for-prompt.ts");
const { condensePrompt } = await load("src/recall/prompt-text.ts");

/** Each prompt with the evidence for its best matches. */
async function weighAll(set, importance) {
  const prompts = [];
  for (const { vault, cases } of set) {
    const context = await loadContext({ HOME: scratch }, vault);
    const options = { settings: context.settings, now: 0, filter: { where: "1", values: [] }, effort: PROMPT_EFFORT };
    await withFreshIndex(context, (database) => {
      for (const { prompt, relevant } of cases) {
        const isSilent = relevant.length === 0;
        const rows = rankNotes(database, condensePrompt(prompt), options).notes.map(
          ({ note, evidence: { smallVault, plainShare: _, ...signs } }) => {
            const isRight = relevant.includes(note.path);
            // A wrong note beside a right one costs little, and may merely be unlabelled. A broken silence costs most.
            return {
              signs: { ...signs, bias: 1 },
              smallVault,
              isRight,
              weight: importance * (isSilent ? 2 : isRight ? 1 : 0.3),
            };
          },
        );
        prompts.push({ isSilent, rows });
      }
    });
  }
  return prompts;
}

const { tuning, added } = recallCases(data);
const cases = [...tuning, ...added];
const silent = cases.filter(({ relevant }) => relevant.length === 0);
const whole = await weighAll([{ vault: join(data, "notes-til"), cases }], 1);
const small = [8, 150].flatMap((size) => smallerVaults(data, scratch, cases, size));
const projects = [1, 6, 24].flatMap((size) => projectVaults(scratch, size, silent));
const others = await weighAll([...small, ...projects], 0.35);
rmSync(scratch, { recursive: true });

const weights = fit([...whole, ...others].flatMap(({ rows }) => rows));
/** The most that may be added to the log odds, in units of `unitOf(row)`, with `share` of the silent prompts still silent. */
function headroom(prompts, share, unitOf) {
  const rooms = prompts
    .filter(({ isSilent }) => isSilent)
    .map(({ rows }) => Math.min(...rows.map((row) => -logOdds(weights, row.signs) / unitOf(row))))
    .sort((a, b) => b - a);
  const place = share * (rooms.length - 1);
  const [below, above] = [rooms[Math.floor(place)], rooms[Math.ceil(place)]];
  return below + (above - below) * (place % 1);
}
weights.bias += headroom(whole, SILENCE.whole, () => 1);
weights.smallVault = headroom(others, SILENCE.small, (row) => row.smallVault);
for (const [name, weight] of Object.entries(weights)) console.log(`${name}: ${weight.toFixed(2)},`);
