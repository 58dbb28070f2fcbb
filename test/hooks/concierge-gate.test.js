import { expect, test } from "vitest";
import { onlyReadsVault } from "../../src/hooks/concierge-gate.js";
import { Sandbox } from "../support/sandbox.js";

test.each([
  'memento search "redis; why?" --project . --limit 8',
  "memento cat 'notes/$5 rule.md' --json",
  "memento cat notes/缓存.md",
  "memento ls",
])("%s only reads", (command) => {
  expect(onlyReadsVault(command)).toBe(true);
});

test.each([
  "memento trash a",
  "memento ls; rm a",
  "memento ls\nrm a",
  "memento ls > a",
  'memento cat "$(id)"',
  "memento cat `id`",
  "memento cat a --dir /",
  'memento ls "--dir=/"',
  "",
])("%j is refused", (command) => {
  expect(onlyReadsVault(command)).toBe(false);
});

test("the hook allows or denies, and denies what it cannot read", async () => {
  const box = new Sandbox();
  const decision = async (payload) =>
    JSON.parse((await box.hook("concierge", payload)).stdout).hookSpecificOutput.permissionDecision;

  expect(await decision({ tool_input: { command: "memento ls" } })).toBe("allow");
  expect(await decision({ tool_input: { command: "ls" } })).toBe("deny");
  expect(await decision("nonsense")).toBe("deny");
});
