import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { installPrograms } from "../support/conda.js";
import { Machine } from "../support/machines.js";

/** A machine whose git makes reftable repositories, as git 3 does by default. */
function reftableMachine() {
  const box = new Machine();
  rmSync(join(box.bin, "git"));
  symlinkSync(join(installPrograms("git>=2.48"), "git"), join(box.bin, "git"));
  box.write(join(box.home, ".gitconfig"), "[init]\n\tdefaultRefFormat = reftable\n");
  return box;
}

test("two machines sync, merge and purge through reftable repositories", async () => {
  const [a, b] = [await reftableMachine().begin(), reftableMachine()];
  const remote = a.bare("remote.git", "trunk");
  expect(existsSync(a.resolve(".git/reftable"))).toBe(true);

  expect(await a.sync("--remote", remote)).toMatchObject({ branch: "trunk", pushed: 2 });
  await b.install("--from", remote);
  await a.save("Walrus plan", "The walrus migrates on Friday.");
  await b.save("From b", "Written on b.");
  for (const machine of [a, b, a]) await machine.sync();
  expect(a.files()).toEqual(b.files());

  const { stdout } = await a.run(["forget", "walrus-plan", "--yes"]);
  await a.sync();
  a.addTools("sh", "grep", "rm");
  expect(await a.exec("sh", ["-c", /cd .*git gc --prune=now/s.exec(stdout)[0]])).toMatchObject({ code: 0 });
  expect(a.git(["cat-file", "--batch-all-objects", "--batch"])).not.toMatch(/walrus/i);
  expect((await a.exec("grep", ["-rli", "walrus", a.resolve(".git")])).stdout).toBe("");
});

test("a commit waits for the user's own revert, which a reftable marks with no file", async () => {
  const box = await reftableMachine().begin();
  box.git(["revert", "--no-commit", "HEAD"]);
  const head = box.git(["rev-parse", "HEAD"]);

  await box.save("Meanwhile", "Written during a revert.");
  expect(box.git(["rev-parse", "HEAD"])).toBe(head);
  expect((await box.run(["doctor"])).stdout).toContain("a revert is in progress");

  box.git(["revert", "--quit"]);
  await box.run(["work"]);
  expect(box.git(["log", "-1", "--format=%s"])).toContain("Meanwhile");
});
