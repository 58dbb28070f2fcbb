import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.js";
import { cartSession } from "../support/transcript.js";
import { makeReadOnly, runUnprivileged } from "../support/unprivileged.js";

// @module-tag slow

test("in a read-only home, commands that read answer, with a stale index or none, and those that write say what to do", async () => {
  const box = new Sandbox({ llm_backend: "offline" });
  await box.install();
  const session = cartSession();
  const [note] = (await box.capture(session)).notes;
  await box.json(["search", "--sessions", "cart"]);
  await box.idle();
  box.write("notes/later.md", "# Kiwis ripen beside bananas\n");
  const run = (args, input) => runUnprivileged(box, args, { input, env: { AI_AGENT: "test" } });
  const answers = (args, text) =>
    expect(run(args)).resolves.toMatchObject({ code: 0, stdout: expect.stringContaining(text) });
  const needingIndexes = () => [
    answers(["search", "kiwis"], "notes/later.md"),
    answers(["search", "--sessions", "cart"], session.id),
    answers(["recall", "--json", "do kiwis ripen beside bananas"], "notes/later.md"),
    answers(["doctor"], "nothing can be written to ~/memento"),
  ];

  const undo = makeReadOnly(box.home);
  await Promise.all([
    ...needingIndexes(),
    answers(["ls"], "later"),
    answers(["cat", "later"], "Kiwis"),
    answers(["why", note], session.id),
    answers(["status"], "(1 note)"),
    answers(["config"], "llm_backend: offline"),
    answers(["log", "--json"], "[]"),
  ]);
  for (const args of [["save"], ["save", "--open-work"], ["capture", session.id], ["trash", "later"], ["pause"]]) {
    expect(
      await run(args, '{"notes": [{"title": "Deploy on Tuesdays", "body": "Support is staffed."}]}'),
    ).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^memento: Nothing can be written to ~\/memento, .*memento_store.*allowWrite.*\n$/),
    });
  }
  expect((await runUnprivileged(box, ["doctor"])).code).toBe(1);

  undo();
  rmSync(join(box.home, ".cache"), { recursive: true });
  makeReadOnly(box.home);
  await Promise.all(needingIndexes());
  expect(readdirSync(box.root).sort()).toEqual(["bin", "my home"]);
});
