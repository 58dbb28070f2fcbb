import { join } from "node:path";
import { HOSTILE_INPUTS } from "../test/core/redact/hostile.js";
import { jsonLines, realTexts } from "./support/redaction-texts.js";

const SMALL = 100_000;
const SHAPES = join(import.meta.dirname, "data/secret-shapes.jsonl");
/** A secret counts as caught only if no run of this many of its characters is left. */
const LEFTOVER = 6;

export default async function redaction({ data, load, table }) {
  const { redact } = await load("src/core/redact/redact.ts");
  reportShapes(redact, jsonLines(SHAPES), table);
  if (data) reportRealTexts(redact, await realTexts(data, load), table);
  table("Redaction: time for 10 times the hostile input (10 is linear, 100 quadratic)", hostileRows(redact));
}

function judge(redact, { kind, text, secret }) {
  const result = redact(secret === null ? text : text.replaceAll("{secret}", () => secret));
  if (secret === null) return { kind, result, isSecret: false, isWrong: result !== text };
  const runs = Array.from({ length: Math.max(1, secret.length - LEFTOVER + 1) }, (_, at) =>
    secret.slice(at, at + LEFTOVER),
  );
  // A run that the text has anyway, such as "secret", shows no leak.
  const around = text.replaceAll("{secret}", "\n");
  const count = (within, run) => within.split(run).length;
  return { kind, result, isSecret: true, isWrong: runs.some((run) => count(result, run) > count(around, run)) };
}

/** Each shape is `{kind, text, secret}`: `text` has `{secret}` for the value, and a harmless one has a null `secret`. */
export function reportShapes(redact, shapes, table) {
  const judged = shapes.map((shape) => judge(redact, shape));
  const row = (kind, cases) => {
    const [secrets, harmless] = [true, false].map((wanted) => cases.filter(({ isSecret }) => isSecret === wanted));
    return {
      kind,
      caught: `${secrets.filter(({ isWrong }) => !isWrong).length} of ${secrets.length}`,
      "falsely redacted": `${harmless.filter(({ isWrong }) => isWrong).length} of ${harmless.length}`,
    };
  };
  const kinds = [...new Set(judged.map(({ kind }) => kind))];
  table("Redaction: made-up shapes", [
    ...kinds.map((kind) =>
      row(
        kind,
        judged.filter((shape) => shape.kind === kind),
      ),
    ),
    row("all", judged),
  ]);
  table(
    "Redaction: every shape that went wrong",
    judged
      .filter(({ isWrong }) => isWrong)
      .map(({ kind, isSecret, result }) => ({
        kind,
        fault: isSecret ? "missed" : "redacted",
        result: JSON.stringify(result),
      })),
  );
}

function changedLines(redact, text) {
  const original = new Set(text.split("\n"));
  return redact(text)
    .split("\n")
    .filter((line) => !original.has(line));
}

export function reportRealTexts(redact, sources, table) {
  const changes = [];
  const totals = Object.entries(sources).map(([source, texts]) => {
    const changed = texts.map((text) => changedLines(redact, text)).filter((lines) => lines.length > 0);
    for (const line of new Set(changed.flat())) {
      const from = Math.max(0, line.indexOf("[REDACTED]") - 70);
      changes.push({ source, line: line.slice(from, from + 110).trim() });
    }
    const megabytes = texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0) / 1e6;
    return {
      source,
      texts: texts.length,
      MB: round(megabytes),
      "texts changed": changed.length,
      "lines changed": changed.flat().length,
      "MB/s": round((1000 * megabytes) / fastest(() => texts.map((text) => redact(text)))),
    };
  });
  table("Redaction: real texts", totals);
  table("Redaction: every changed line of them, once", changes);
}

function hostileRows(redact) {
  const rows = HOSTILE_INPUTS.map(([input, build]) => {
    const [small, large] = [build(SMALL), build(10 * SMALL)].map((text) => fastest(() => redact(text)));
    return { input, "100 kB, ms": round(small), "1 MB, ms": round(large), ratio: round(large / small) };
  });
  return rows.sort((a, b) => b.ratio - a.ratio);
}

/** The best of three runs, since other work on the machine only ever adds time. */
function fastest(work) {
  const times = Array.from({ length: 3 }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return Math.min(...times);
}

const round = (number) => Math.round(number * 10) / 10;
