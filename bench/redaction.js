import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { HOSTILE_INPUTS } from "../test/core/redact/hostile.js";

const SMALL = 100_000;

export default async function redaction({ data, load, table }) {
  const { redact } = await load("src/core/redact/redact.ts");
  if (data) reportNotes(redact, join(data, "notes-til"), table);
  table("Redaction: time for 10 times the hostile input (10 is linear, 100 quadratic)", hostileRows(redact));
}

function reportNotes(redact, folder, table) {
  const notes = readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(".md"))
    .sort()
    .map((file) => ({ file, text: readFileSync(join(folder, file), "utf8") }));
  const rows = notes.flatMap(({ file, text }) => {
    const original = new Set(text.split("\n"));
    const changed = redact(text)
      .split("\n")
      .filter((line) => !original.has(line));
    return changed.map((line) => ({ note: file, line: line.trim().slice(0, 100) }));
  });
  const megabytes = notes.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0) / 1e6;
  const milliseconds = fastest(() => notes.map(({ text }) => redact(text)));
  table("Redaction: notes-til", [
    {
      notes: notes.length,
      "notes changed": new Set(rows.map(({ note }) => note)).size,
      "lines changed": rows.length,
      "MB/s": round((1000 * megabytes) / milliseconds),
    },
  ]);
  table("Redaction: every changed line of notes-til", rows);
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
