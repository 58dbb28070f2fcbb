import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const FIXTURES = join(import.meta.dirname, "../fixtures");
const RECORDING = process.env.MEMENTO_RECORD_RELEASE;

/** A release is recorded once, from its own commit, so this refuses to replace a file. */
export function recordIfAsked(name, makeText) {
  if (RECORDING) writeFileSync(join(FIXTURES, name.replace(".", `-${RECORDING}.`)), `${makeText()}\n`, { flag: "wx" });
}

/** The lines that any release recorded under `kind`, and that are missing from `lines`. */
export function missingFrom(kind, lines) {
  const present = new Set(lines);
  recordIfAsked(`${kind}.txt`, () => [...present].sort().join("\n"));
  const files = readdirSync(FIXTURES).filter((name) => name.startsWith(`${kind}-`));
  if (files.length === 0) throw new Error(`No release has recorded its ${kind}`);
  const released = files.flatMap((name) => readFileSync(join(FIXTURES, name), "utf8").trimEnd().split("\n"));
  return released.filter((line) => !present.has(line));
}
