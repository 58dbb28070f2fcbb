import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { redact } from "../../../src/core/redact/redact.js";
import { dataPath, hasData } from "../../support/data.js";

test.runIf(hasData)("real technical notes pass almost untouched, and none loses a line", () => {
  const folder = dataPath("notes-til");
  const notes = readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(".md"))
    .map((file) => readFileSync(join(folder, file), "utf8"));
  const changed = notes.filter((note) => redact(note) !== note);

  expect(notes.length).toBeGreaterThan(1000);
  expect(changed.length / notes.length).toBeLessThan(0.01);
  for (const note of changed) expect(redact(note).split("\n")).toHaveLength(note.split("\n").length);
});
