import { mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession } from "../support/transcript.js";

// @module-tag slow

test("nothing is written into an empty mount point, and the job waits for the disk", async () => {
  const box = new Sandbox();
  const calls = scriptClaude(box, { notes: [cartDraft()] });
  mkdirSync(box.vault);
  await box.install();
  const disk = join(box.root, "disk");
  renameSync(box.vault, disk);
  box.write(".DS_Store", "");

  await box.endSession(cartSession());
  const start = await box.hook("session-start", { session_id: "next", cwd: box.home });
  await box.idle();
  expect(JSON.parse(start.stdout).systemMessage).toMatch(/is missing: its folder is empty\. Mount its disk/);
  for (const args of [["new", "A note"], ["write", "a.md", "--stdin"], ["sync"], ["ls"], ["doctor", "--fix"]]) {
    const { code, stdout, stderr } = await box.run(args, { input: "Text" });
    expect([args, code, stdout + stderr]).toEqual([args, 1, expect.stringContaining("its folder is empty")]);
  }
  await box.run(["install", "--yes"]);
  expect(await box.json(["status"])).toMatchObject({ vault_exists: false, queue: { pending: 1, failed: 0 } });
  expect([readdirSync(box.vault), calls()]).toEqual([[".DS_Store"], []]);

  rmSync(box.vault, { recursive: true });
  renameSync(disk, box.vault);
  await box.json(["work", "--retry"]);
  expect([box.lines().length, box.notes().length]).toEqual([1, 1]);
});

test("an empty folder that was no vault can be written to, and one that was can be made a vault again", {
  tags: "quick",
}, async () => {
  const box = new Sandbox();
  await box.install();
  const plain = join(box.home, "plain");
  mkdirSync(plain);
  const { path } = await box.json(["new", "A note", "--dir", plain]);
  rmSync(join(plain, path));
  await box.json(["new", "A note", "--dir", plain]);
  expect(box.read(join(plain, path))).toContain("A note");

  rmSync(box.vault, { recursive: true });
  mkdirSync(box.vault);
  box.git(["init"]);
  await box.install();
  expect(readdirSync(box.vault)).toContain("Home.md");
});
