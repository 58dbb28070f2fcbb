import { execFileSync } from "node:child_process";
import { join } from "node:path";

export const MEMENTO = join(import.meta.dirname, "../../dist/memento.cjs");

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const shown = (values, digits = 2) => (values.length > 0 ? mean(values.map(Number)).toFixed(digits) : "");
export const isSilent = ({ relevant }) => relevant.length === 0;
const isHit = ({ relevant, found }) => found.slice(0, 4).some(({ path }) => relevant.includes(path));
export const hits = (answers, digits) => shown(answers.filter((each) => !isSilent(each)).map(isHit), digits);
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

/** Recall@5 and NDCG@10. */
export function locomoFigures(answers) {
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
