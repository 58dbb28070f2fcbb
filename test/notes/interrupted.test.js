import { appendFileSync, cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { loadContext } from "../../src/config/context.js";
import { finishMoves, tryMoves } from "../../src/notes/journalled-moves.js";
import { VaultWriter } from "../../src/vault/writer.js";
import { filesUnder, REPOSITORY, Sandbox } from "../support/sandbox.js";

// @module-tag slow

const NOTES = {
  "notes/a.md": "See [[old]] and [it](old.md).\n",
  "notes/old.md": "Beside [a](a.md), with ![p](pic.png).\n",
  "notes/pic.png": "",
  "notes/z.md": "See [[old#Top]] and [[stale]].\n",
  "notes/stale.md": "Like [z](./z.md).\n",
};

const contents = (box) => Object.fromEntries(filesUnder(box.vault).map((path) => [path, box.read(path)]));

/** A writer whose disk is full just before, or just after, its `step`-th change. */
function failingAt(context, step) {
  const writer = new VaultWriter(context);
  let steps = 0;
  const tick = () => {
    if (++steps >= step) throw Object.assign(new Error("no space"), { code: "ENOSPC" });
  };
  const [move, update] = [writer.move.bind(writer), writer.update.bind(writer)];
  writer.move = (from, to) => [tick(), move(from, to), tick()];
  writer.update = (path, edit) => [update(path, (text) => [edit(text), tick()][0]), tick()][0];
  return writer;
}

test("wherever a move stops, finishing it gives what an unbroken one does", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const box = new Sandbox();
  const context = await loadContext(box.env);
  const moves = [
    { from: "notes/old.md", to: "notes/deep/new.md" },
    { from: "notes/stale.md", to: "archive/stale.md", mark: "archived", reason: "old" },
  ];
  const run = (step) => {
    rmSync(box.vault, { recursive: true, force: true });
    for (const [path, text] of Object.entries(NOTES)) box.write(path, text);
    try {
      return tryMoves(failingAt(context, step), { subject: "Move", moves, relinks: true }) && false;
    } catch {
      return true;
    }
  };
  run(Infinity);
  const whole = contents(box);
  expect(whole["notes/deep/new.md"]).toBe("Beside [a](../a.md), with ![p](../pic.png).\n");

  let step = 1;
  for (; run(step); step++) {
    expect(finishMoves(new VaultWriter(context)).problems).toEqual([]);
    expect([step, contents(box)]).toEqual([step, whole]);
    expect(finishMoves(new VaultWriter(context))).toBeUndefined();
  }
  expect(step).toBeGreaterThan(12);
  vi.useRealTimers();
});

test("a killed mv is finished by whatever comes next, around what the user did meanwhile", {
  tags: "quick",
}, async () => {
  const box = new Sandbox();
  await box.install();
  for (const [path, text] of Object.entries(NOTES)) box.write(path, text);
  box.git(["add", "."]);
  box.git(["commit", "-m", "Notes"]);
  const env = {
    NODE_OPTIONS: `--require ${join(REPOSITORY, "test/support/faults.cjs")}`,
    FAULT_IN: "memento.cjs",
    FAULT_KIND: "kill",
    FAULT_ONCE_GONE: box.resolve("notes/old.md"),
  };
  expect((await box.run(["mv", "old", "new"], { env })).signal).toBe("SIGKILL");
  const killed = join(box.root, "killed");
  cpSync(box.home, killed, { recursive: true, verbatimSymlinks: true });
  const rewind = () => {
    rmSync(box.home, { recursive: true });
    cpSync(killed, box.home, { recursive: true, verbatimSymlinks: true });
  };

  box.write("notes/a.md", "Mine: see [[old]], truly.\n");
  appendFileSync(box.resolve("notes/new.md"), "Mine too.\n");
  rmSync(box.resolve("notes/z.md"));
  expect((await box.run(["status"])).stderr).toContain("Finished what was interrupted: Move notes/old to notes/new");
  expect([box.read("notes/a.md"), box.read("notes/new.md"), existsSync(box.resolve("notes/z.md"))]).toEqual([
    "Mine: see [[new]], truly.\n",
    `${NOTES["notes/old.md"]}Mine too.\n`,
    false,
  ]);
  expect(box.git(["status", "--porcelain"])).toBe(" D notes/z.md");

  rewind();
  expect(await box.json(["mv", "old", "new"])).toMatchObject({
    from: "notes/old.md",
    relinked: ["notes/a.md", "notes/z.md"],
  });

  rewind();
  await box.hook("session-start", { session_id: "next", cwd: box.home });
  await box.idle();
  expect([box.read("notes/z.md"), box.git(["status", "--porcelain"])]).toEqual([
    "See [[new#Top]] and [[stale]].\n",
    "",
  ]);

  rewind();
  await box.json(["forget", "new", "--yes"]);
  expect(filesUnder(box.vault).filter((path) => /(?:old|new)\.md$/.test(path))).toEqual([]);
  expect(filesUnder(box.state).filter((path) => path.includes("moves"))).toEqual([]);
});
