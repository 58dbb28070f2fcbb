import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { TOOL_RULES } from "../../src/setup/tool-permissions.js";
import { connect } from "../support/mcp-client.js";
import { Sandbox } from "../support/sandbox.js";

// @module-tag slow

const settingsOf = (box) => join(box.claudeFolder, "settings.json");
const permissions = (box) => JSON.parse(box.read(settingsOf(box))).permissions;

test("the rules name every tool that only reads, and no other", { tags: "quick" }, async () => {
  const { tools } = await (await connect(new Sandbox())).client.listTools();
  const reading = tools.filter(({ name, annotations }) => annotations.readOnlyHint && name !== "memento_hook");
  expect(TOOL_RULES.toSorted()).toEqual(reading.map(({ name }) => `mcp__memento__${name}`).sort());
});

test("only the flag allows them without a terminal, and it can be taken back", async () => {
  const box = new Sandbox();
  await box.install("--yes");
  expect(permissions(box)).toBeUndefined();
  await box.install("--allow-tools");
  await box.install();
  expect(permissions(box)).toEqual({ allow: TOOL_RULES });
  await box.install("--no-allow-tools");
  expect(permissions(box)).toBeUndefined();
  await box.install("--allow-tools");
  await box.json(["uninstall", "--yes"]);
  expect(existsSync(settingsOf(box))).toBe(false);
});

test("the person's own rules stay, and uninstall restores every byte", async () => {
  const box = new Sandbox();
  const [own, denied, ...others] = TOOL_RULES;
  const before = `${JSON.stringify({ permissions: { allow: ["Bash(ls)", own], deny: [denied] } }, null, "\t")}\n`;
  box.write(settingsOf(box), before);
  await box.install("--allow-tools");
  expect(permissions(box)).toEqual({ allow: ["Bash(ls)", own, ...others], deny: [denied] });
  await box.json(["uninstall", "--yes"]);
  expect(box.read(settingsOf(box))).toBe(before);
});
