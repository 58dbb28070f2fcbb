import { execFileSync } from "node:child_process";
import { join } from "node:path";

export const MEMENTO = join(import.meta.dirname, "../../dist/memento.cjs");

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const shown = (values, digits = 2) => (values.length > 0 ? mean(values.map(Number)).toFixed(digits) : "");
export const isSilent = ({ relevant }) => relevant.length === 0;
const isHit = ({ relevant, found }) => found.slice(0, 4).some(({ path }) => relevant.includes(path));
export const hits = (answers) => shown(answers.filter((each) => !isSilent(each)).map(isHit));
export const silences = (answers) => shown(answers.filter(isSilent).map(({ found }) => found.length === 0));
export const withFound = (cases, results) => cases.map((each, at) => ({ ...each, found: results[at] }));

/** Puts every case of a set to the built `search` or `recall`. */
export function ask(home, command, set) {
  return set.flatMap(({ vault, cases }) => {
    const input = cases.map(({ prompt }) => JSON.stringify({ prompt, query: prompt })).join("\n");
    const options = { env: { HOME: home }, cwd: home, input, encoding: "utf8", maxBuffer: 2 ** 28 };
    const lines = execFileSync(process.execPath, [MEMENTO, command, "--batch", "--dir", vault], options);
    const results = lines.trim().split("\n").map(JSON.parse);
    return withFound(cases, command === "recall" ? results.map(({ notes }) => notes) : results);
  });
}
