import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesUnder, Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartSession, Transcript } from "../support/transcript.js";

// @module-tag slow

async function problems(box, ...args) {
  const { code, stdout } = await box.run(["doctor", "--json", ...args]);
  const found = JSON.parse(stdout).checks.filter(({ level }) => level === "problem");
  expect(code).toBe(found.length > 0 ? 1 : 0);
  expect(found.filter(({ mend }) => !mend)).toEqual([]);
  return found.map(({ name }) => name);
}

test("doctor finds each broken link and says how to mend it, and --fix mends the safe ones", {
  tags: "quick",
}, async () => {
  const box = new Sandbox();
  expect(await problems(box, "--fix")).toEqual(["program", "hooks", "vault"]);
  await box.install();
  await box.capture(cartSession());
  expect(await problems(box)).toEqual([]);

  box.write(join(box.claudeFolder, "settings.json"), "{}");
  box.write(box.settingsFile, "exclud: []");
  rmSync(join(box.vault, ".git"), { recursive: true });
  const indexes = join(box.home, ".cache/memento/index");
  for (const name of filesUnder(indexes)) box.write(join(indexes, name), "rubbish ".repeat(1000));
  scriptClaude(box, {}, { loggedIn: false });

  expect(await problems(box)).toEqual(["hooks", "settings", "backend", "git", "index"]);
  expect(await problems(box, "--fix")).toEqual(["settings", "backend"]);
});

test("status shows the vault, the spend, the queue, 30 days and the last captures", async () => {
  const box = new Sandbox();
  const at = (days) => new Transcript({ time: Date.now() - 60_000 - days * 86_400_000 }).user(`${days} days ago`);
  for (const session of [at(2), at(2), at(40)]) box.store(session);
  await box.json(["import", "--days", "50"]);
  await box.capture(cartSession({ time: Date.now() - 60_000 - 86_400_000 }));

  const { stdout } = await box.run(["status"]);

  expect(stdout).toMatch(
    /^Vault +~\/memento \(1 note\)\nBack end +offline.*\nPaid by +nobody.*\nToday +0 of 100 model calls, \$0\.00 of \$5\.00\nQueue +0 pending, 0 failed\n/,
  );
  expect(stdout).toMatch(/30 days +▁{26,27}█▅▁{1,2} {2}3 sessions/);
  expect(stdout).toMatch(/Last captures\n.*shop-api {2}The cart total.*\(1 note\)\n.*2 days ago \(not substantial\)/);
});

test("a damaged ledger does not stop capture, and a newer format is left alone", async () => {
  const box = new Sandbox();
  box.write(join(box.state, "ledger.db"), "rubbish ".repeat(1000));
  const future = box.write(join(box.state, "queue/1.json"), '{"format":99}');
  expect((await box.capture(cartSession())).notes).toHaveLength(1);
  expect([box.read(future), await problems(box)]).toEqual(['{"format":99}', expect.arrayContaining(["queue"])]);

  box.write(".memento.json", '{"format":99}');
  expect(await box.run(["capture", box.store(cartSession())])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("newer Memento"),
  });
  expect(box.lines()).toHaveLength(1);
});
