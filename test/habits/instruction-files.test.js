import { join } from "node:path";
import { expect, test } from "vitest";
import { loadContext } from "../../src/config/context.ts";
import { readInstructions } from "../../src/habits/instruction-files.ts";
import { Sandbox } from "../support/sandbox.js";

test.each([
  [undefined, "Use tabs.\nMy desk is by the window."],
  ["codex", "Use tabs."],
  ["gemini", "Use tabs."],
])("CLAUDE.local.md is sent only with Claude Code's sessions (agent: %s)", async (agent, sent) => {
  const box = new Sandbox();
  const root = box.repository("shop");
  box.write(join(root, "AGENTS.md"), "Use tabs.\n");
  box.write(join(root, "CLAUDE.local.md"), "My desk is by the window.\n");
  const latest = { project: { name: "shop", root }, folders: [root], route: { agent } };
  expect(readInstructions(await loadContext(box.env), { latest, repeated: [] })).toBe(sent);
});
