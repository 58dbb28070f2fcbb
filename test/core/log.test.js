import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { appendLog, readLog } from "../../src/core/log.js";
import { scratchFolder } from "../support/events.js";

test("a log rotates, and keeps the newest entries in order", () => {
  const folder = scratchFolder();
  for (let number = 0; number < 10; number++)
    appendLog(join(folder, "a.jsonl"), { number, filler: "x".repeat(800_000) });
  expect(readdirSync(folder)).toEqual(["a.jsonl", "a.jsonl.1"]);
  expect(readLog(join(folder, "a.jsonl")).map(({ number }) => number)).toEqual([6, 7, 8, 9]);
});
