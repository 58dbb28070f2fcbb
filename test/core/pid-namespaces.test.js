import { spawnSync } from "node:child_process";
import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { isLocked, tryLock } from "../../src/core/lock.js";
import { isAbandoned, isRunning, processIdentity } from "../../src/core/process-identity.js";
import { findTool, MEMENTO, Sandbox, until } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession } from "../support/transcript.js";

// @module-tag slow

const UNSHARE = findTool("unshare");
const NEW_NAMESPACE = ["--user", "--map-root-user", "--pid", "--fork", "--kill-child"];
const canUnshare = UNSHARE && spawnSync(UNSHARE, [...NEW_NAMESPACE, "--mount-proc", "true"]).status === 0;
const LONG_AGO = new Date(2020, 0, 1);

/** A sandbox whose model answers only once `answer` has been called. */
async function withSlowModel() {
  const box = new Sandbox();
  box.write(join(box.root, "reply.json"), JSON.stringify({ notes: [cartDraft()] }));
  const calls = scriptClaude(box, async ({ require, folder }) => {
    const fs = require("node:fs");
    while (!fs.existsSync(`${folder}/go`)) await require("node:timers/promises").setTimeout(20);
    return JSON.parse(fs.readFileSync(`${folder}/reply.json`, "utf8"));
  });
  const answer = () => box.write(join(box.root, "go"), "");
  onTestFinished(answer);
  await box.install();
  const inside = (flags, args, options) =>
    box.start(UNSHARE, [...NEW_NAMESPACE, ...flags, process.execPath, MEMENTO, ...args], options);
  const lock = join(box.state, "worker.lock");
  return { box, calls, answer, inside, lock };
}

describe.skipIf(!canUnshare)("with a real PID namespace", () => {
  test("a worker outside keeps its lock, even while it gives no sign of life", async () => {
    const { box, calls, answer, inside, lock } = await withSlowModel();
    await box.hook("session-end", box.payloadFor(cartSession()));
    await until(() => calls().length === 1);
    const [owners, worker] = [readdirSync(lock), box.workerPid()];
    process.kill(worker, "SIGSTOP");
    try {
      utimesSync(join(lock, owners[0]), LONG_AGO, LONG_AGO);
      for (const flags of [["--mount-proc"], []]) {
        const { stdout } = await inside(flags, ["status", "--json"]).done;
        expect(JSON.parse(stdout).worker_running).toBe(true);
        await inside(flags, ["hook", "session-start"], { input: JSON.stringify({ session_id: "s", cwd: box.home }) })
          .done;
        expect(readdirSync(lock)).toEqual(owners);
      }
    } finally {
      process.kill(worker, "SIGCONT");
    }
    answer();
    await box.idle();
    expect([calls().length, box.notes().length]).toEqual([1, 1]);
  });

  test("a holder inside keeps its lock, and frees it by dying", async () => {
    const { box, calls, answer, inside, lock } = await withSlowModel();
    const { child, done } = inside(["--mount-proc"], ["capture", box.store(cartSession())]);
    await until(() => calls().length === 1);
    expect(tryLock(lock)).toBeUndefined();

    child.kill("SIGKILL");
    await done;
    // However fresh its heartbeat is, it does not count.
    const owner = join(lock, readdirSync(lock)[0]);
    await until(() => utimesSync(owner, new Date(), new Date()) ?? !isLocked(lock));
    answer();
    await box.json(["work"]);
    expect(box.notes()).toHaveLength(1);
  });
});

test("an owner out of sight that took no lock of the kernel's counts as alive while it touches its file", {
  tags: "quick",
}, () => {
  const box = new Sandbox();
  const stranger = `${process.pid}-1-ns1.0`;
  const lock = join(box.root, "a.lock");
  const file = box.write(join(lock, stranger), "");
  expect([isRunning(stranger), isLocked(lock), isAbandoned(stranger, file, 60_000)]).toEqual([undefined, true, false]);

  for (const time of [LONG_AGO, new Date(2099, 0, 1)]) {
    utimesSync(file, time, time);
    expect([isLocked(lock), isAbandoned(stranger, file, 60_000)]).toEqual([false, true]);
  }
  const taken = tryLock(lock);
  expect([readdirSync(lock), tryLock(lock)]).toEqual([[processIdentity(process.pid)], undefined]);
  taken.release();
  expect(isLocked(lock)).toBe(false);
});

test("an identity from 0.2.0 is judged by its pid", { tags: "quick" }, () => {
  const earlier = processIdentity(process.pid).replace(/-ns.*/, "");
  expect([earlier, `${earlier}-Ab3xYz`, `${spawnSync("true").pid}-1`].map(isRunning)).toEqual([true, true, false]);
});
