import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { dataPath, hasData } from "../support/data.js";
import { RecallSandbox } from "../support/recall.js";

// @module-tag slow

const share = (flags) => flags.filter(Boolean).length / flags.length;

test.runIf(hasData)("recall and search stay at their measured level on the recall set", async () => {
  const box = new RecallSandbox();
  const cases = readFileSync(dataPath("recall.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const ask = (command) =>
    box.batch(
      command,
      cases.map(({ prompt }) => prompt),
      "--dir",
      dataPath("notes-til"),
    );
  const hits = (results) =>
    cases.flatMap(({ relevant }, at) =>
      relevant.length > 0 ? results[at].slice(0, 4).some(({ path }) => relevant.includes(path)) : [],
    );

  const recalled = await ask("recall");

  expect(
    share(cases.flatMap(({ kind }, at) => (kind === "silent" ? recalled[at].text === "" : []))),
  ).toBeGreaterThanOrEqual(0.95);
  expect(share(hits(recalled.map(({ notes }) => notes)))).toBeGreaterThanOrEqual(0.47);
  expect(Math.max(...recalled.map(({ text }) => text.length))).toBeLessThanOrEqual(900);
  expect(share(hits(await ask("search")))).toBeGreaterThanOrEqual(0.75);
});

test.runIf(hasData)("every note of two real Obsidian vaults is found by its title", async () => {
  const box = new RecallSandbox();
  const { markdownFiles } = await import("../../bench/support/recall-sets.js");
  for (const vault of ["kepano-obsidian", "knowledge-garden"].map((name) => dataPath("obsidian", name))) {
    const paths = markdownFiles(vault);
    const results = await box.batch(
      "search",
      paths.map((path) => path.replace(/^.*\/|\.md$/g, "")),
      "--dir",
      vault,
    );
    expect(paths.filter((path, at) => !results[at].some((result) => result.path === path))).toEqual([]);
  }
});
