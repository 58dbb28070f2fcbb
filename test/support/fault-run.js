import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect } from "vitest";
import { filesUnder, isAlive, Sandbox } from "./sandbox.js";
import { scriptClaude } from "./scripted-claude.js";
import { cartSession } from "./transcript.js";

/** A little over the number of changes to the disk that each makes for one session. */
const STEPS = { kill: { "memento.cjs": 45, "worker.mjs": 150 }, full: { "memento.cjs": 9, "worker.mjs": 20 } };

/** Its wording differs at each call, so the duplicate check cannot hide a session that is distilled twice. */
function forgetfulModel({ prompt, pid }) {
  const evidence = [/The root cause[^<]*/.exec(prompt)[0]];
  return {
    notes: [1, 2].map((number) => ({
      title: `Lesson ${number} of call ${pid}`,
      body: `Point ${pid}${number}.`,
      evidence,
    })),
  };
}

/** Kills the worker and the git that it runs, as the system does when memory runs out. */
async function killWorkerGroup(box, afterMs) {
  const pid = box.workerPid();
  const lockedIndex = () => existsSync(join(box.vault, ".git/index.lock"));
  for (const deadline = Date.now() + afterMs; Date.now() < deadline && isAlive(pid) && !lockedIndex(); ) await sleep(1);
  if (!isAlive(pid)) return 0;
  process.kill(-pid, "SIGKILL");
  return 1;
}

/** Ends sessions under seeded faults until `wanted` have struck, and then expects each to be captured exactly once. */
export async function runWithFaults(kind, wanted) {
  const box = new Sandbox({ sweep_idle_minutes: 0, daily_call_limit: 10_000, daily_cost_limit_usd: 1000 });
  scriptClaude(box, forgetfulModel);
  await box.install();
  const log = box.write(join(box.root, "faults"), "");
  const dice = fc.sample(fc.noBias(fc.nat(10_000)), 5000);
  const roll = (sides) => 1 + (dice.pop() % sides);
  const faultIn = (program) => ({
    env: {
      NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, "faults.cjs"))}`,
      FAULT_STEP: String(roll(STEPS[kind][program])),
      FAULT_IN: program,
      FAULT_KIND: kind,
      FAULT_LOG: log,
    },
  });
  const startSession = (options) => box.hook("session-start", { session_id: "next", cwd: box.home }, options);
  const sessions = [];
  let groupKills = 0;

  while (box.read(log).split("\n").length - 1 + groupKills < wanted) {
    const session = cartSession({ cwd: `/srv/project-${sessions.length % 3}` });
    sessions.push(session);
    await box.hook("session-end", box.payloadFor(session), faultIn(roll(2) === 1 ? "memento.cjs" : "worker.mjs"));
    for (let round = 0; round < 2; round++) {
      if (kind === "kill" && roll(4) === 1) groupKills += await killWorkerGroup(box, roll(1500));
      await box.idle();
      await startSession(faultIn("worker.mjs"));
    }
    await box.idle();
  }
  await startSession();
  await box.idle();
  await box.json(["work", "--retry"]);

  const ids = sessions.map(({ id }) => id).sort();
  const idsIn = (text) => text.match(/(?<=`)[\w-]{36}(?=`)/g).sort();
  const indexes = [0, 1, 2]
    .slice(0, ids.length)
    .map((number) => box.read(`projects/project-${number}.md`))
    .join("");
  const notes = box.notes();
  expect(idsIn(box.lines().join("\n"))).toEqual(ids);
  expect(idsIn(indexes)).toEqual(ids);
  expect(notes.map((note) => note.session_id).sort()).toEqual(ids.flatMap((id) => [id, id]));
  expect(indexes.match(/(?<=\[\[)lesson[\w-]+/g).sort()).toEqual(notes.map(({ path }) => path.slice(6, -3)).sort());
  expect(box.git(["status", "--porcelain"])).toBe("");
  expect((await box.json(["status"])).queue).toEqual({ pending: 0, failed: 0 });
  expect(filesUnder(join(box.state, "digests"))).toEqual([]);
}
