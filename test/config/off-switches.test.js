import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartSession, Transcript } from "../support/transcript.js";

// @module-tag slow

async function installed(settings) {
  const box = new Sandbox({ sweep_idle_minutes: 0, ...settings });
  const calls = scriptClaude(box, { notes: [] });
  await box.install();
  return { box, calls };
}

/** Gives every other way in its chance. */
async function sweepAndImport(box) {
  await box.hook("session-start", { session_id: "next", cwd: box.home });
  await box.idle();
  await box.json(["import", "--yes"]);
}

test("exclude holds for subfolders, symlinks, worktrees, wildcards and visits, on every way in", async () => {
  const { box, calls } = await installed({ exclude: ["~/clients/acme", "~/alias", "**/secret-*"] });
  const acme = box.repository("clients/acme");
  const [link, tree, real] = ["link", "tree", "real"].map((name) => join(box.home, name));
  mkdirSync(real);
  symlinkSync(acme, link);
  symlinkSync(real, join(box.home, "alias"));
  box.git(["worktree", "add", tree], acme);
  const sessions = [join(acme, "src"), link, tree, real, "/srv/secret-plans/a"].map((cwd) => cartSession({ cwd }));
  sessions.push(
    cartSession().tool("Edit", { file_path: join(acme, "a.js") }),
    cartSession().tool("Grep", { path: acme }),
    cartSession().bash("cat ~/clients/acme/a.txt"),
  );

  for (const session of sessions) {
    await box.hook("pre-compact", box.payloadFor(session));
    await box.endSession(session);
    expect((await box.capture(session)).skipped).toBe("excluded");
  }
  box.store(cartSession({ cwd: `${acme}-public` }));
  await sweepAndImport(box);

  expect(box.lines()).toEqual([expect.stringContaining("[[acme-public]]")]);
  expect(calls()).toHaveLength(1);
});

test("a session under MEMENTO_DISABLE stays out for good, whether it ended or was killed", async () => {
  const { box, calls } = await installed();
  const env = { MEMENTO_DISABLE: "1" };
  const [ended, killed] = [cartSession(), cartSession()];
  await box.endSession(ended, { env });
  await box.hook("session-start", box.payloadFor(killed), { env });
  expect((await box.run(["import", "--yes"], { env })).stderr).toMatch(/disabled/);
  await sweepAndImport(box);
  expect([box.lines(), calls()]).toEqual([[], []]);

  await box.hook("session-start", box.payloadFor(killed));
  killed.time = Date.now();
  await box.endSession(killed.user("Resumed with Memento on").edit("a.js", "b.js", "c.js"));
  expect(box.lines()).toEqual([expect.stringContaining("1 exchange, 3 files edited — Resumed with Memento on")]);
  expect(calls()[0].prompt).not.toContain("off by a cent");
});

test("what is said during a pause stays out after it", { tags: "quick" }, async () => {
  const { box, calls } = await installed();
  const straddling = cartSession();
  await box.json(["pause"]);
  straddling.time = Date.now() - 1000;
  straddling.user("Off the record");
  await box.endSession(cartSession());
  expect(await box.json(["status"])).toMatchObject({ off: "paused", queue: { pending: 0 } });
  await box.json(["resume"]);
  straddling.time = Date.now();

  await box.endSession(straddling.user("On the record"));
  await sweepAndImport(box);

  expect(box.lines()).toHaveLength(1);
  expect(calls().map(({ prompt }) => prompt.match(/O\w+ the record/g))).toEqual([["On the record"]]);
});

test("skip_unattended leaves out `claude -p` runs and no others", async () => {
  const { box } = await installed({ skip_unattended: true });
  await box.endSession(cartSession({ entrypoint: "sdk-cli" }), { env: { CLAUDE_CODE_SESSION_ATTENDED: "0" } });
  await box.endSession(new Transcript().user("Typed"));
  await sweepAndImport(box);
  expect(box.lines()).toEqual([expect.stringContaining("Typed")]);
});

test("the worker's own model session is never captured, even without the guard variable", async () => {
  const { box, calls } = await installed({ exchange_threshold: 1 });
  await box.endSession(cartSession());
  const [{ prompt, cwd, env }] = calls();

  await box.endSession(cartSession(), { env });
  await box.endSession(cartSession({ cwd }));
  await box.endSession(new Transcript().user(prompt).assistant("{}"));

  expect([box.lines().length, calls().length]).toEqual([1, 1]);
});
