import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { sessionOf } from "../support/coding-agents.js";
import { Sandbox } from "../support/sandbox.js";
import { runUnprivileged } from "../support/unprivileged.js";

// @module-tag slow

test("a rollout that cannot be read is named, and the others are imported", async () => {
  const box = new Sandbox({ llm_backend: "offline" });
  const cwd = box.repository("shop");
  const [shut] = [sessionOf(box, "codex", cwd), sessionOf(box, "codex", cwd)];
  chmodSync(shut.path, 0);
  const { stdout, stderr } = await runUnprivileged(box, ["import", "--from", "codex", "--yes", "--json"]);
  expect(stderr).toContain(shut.path);
  expect(stdout).toMatch(/"sessions": ?1\b/);
});
