import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesUnder, isAlive, Sandbox, until } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession } from "../support/transcript.js";

// @module-tag slow

const result = (fields) => JSON.stringify({ type: "result", subtype: "success", is_error: false, ...fields });
const RATE_LIMITED = { code: 1, stdout: result({ is_error: true, api_error_status: 429, result: "Rate limited" }) };

test.each([
  ["down", { code: 1, stdout: result({ is_error: true, api_error_status: 529, result: "Overloaded" }) }, /529/],
  ["rate-limited", RATE_LIMITED, /429/],
  [
    "logged out",
    { code: 1, stdout: result({ is_error: true, result: "Not logged in · Please run /login" }) },
    /Log in to claude/,
  ],
  ["answering in prose", { stdout: result({ result: "Nothing to note." }) }, /prose/],
  ["printing a limit notice", { stdout: "You've hit your limit · resets 3pm" }, /hit your limit/],
  ["cut off", { stdout: result({ structured_output: { notes: [cartDraft()] } }).slice(0, -30) }, /no result/],
  ["answering in another shape", { stdout: result({ structured_output: { note: "x" } }) }, /no list of notes/],
])("a model that is %s leaves no note, and a job that outlives its transcript", async (_what, reply, cause) => {
  const box = new Sandbox();
  const calls = scriptClaude(box, reply);

  await box.endSession(cartSession());
  await box.json(["work"]);

  expect([box.notes(), calls().length, box.git(["status", "--porcelain"])]).toEqual([[], 1, ""]);
  expect(await box.json(["status"])).toMatchObject({
    queue: { pending: 1, failed: 0 },
    failures: [{ cause: expect.stringMatching(cause) }],
  });
  rmSync(box.claudeFolder, { recursive: true });
  scriptClaude(box, { notes: [cartDraft()] });
  expect(await box.json(["work", "--retry"])).toMatchObject({ finished: 1, queue: { pending: 0, failed: 0 } });
  expect(box.notes()).toHaveLength(1);
});

test("waits grow, the job is parked after its tries, and the user is told once", async () => {
  const box = new Sandbox({ llm_max_attempts: 3 });
  const calls = scriptClaude(box, RATE_LIMITED);
  const start = async () => {
    const { stdout } = await box.hook("session-start", { session_id: "next", cwd: box.home });
    await box.idle();
    return JSON.parse(stdout || "{}").systemMessage;
  };
  const nextTry = async () => Date.parse(`${(await box.json(["status"])).failures[0].next_try}Z`);

  await box.endSession(cartSession());
  const first = await nextTry();
  expect(await start()).toMatch(/^Memento: captures are failing\. .*429.*$/);
  await box.json(["work", "--retry"]);
  expect((await nextTry()) - first).toBeGreaterThan(200_000);
  expect((await box.json(["work", "--retry"])).queue).toEqual({ pending: 0, failed: 1 });
  expect([await start(), calls().length]).toEqual([undefined, 3]);
  expect((await box.run(["status"])).stdout).toMatch(/1 job failed: claude failed \(429\)/);

  scriptClaude(box, { notes: [] });
  await box.endSession(cartSession());
  scriptClaude(box, RATE_LIMITED);
  await box.endSession(cartSession());
  expect(await start()).toMatch(/failing/);
});

function hang({ require, folder }) {
  const child = require("node:child_process").spawn(
    process.execPath,
    ["-e", "process.on('SIGTERM',()=>{});setInterval(()=>{},1e3)"],
    { stdio: "inherit" },
  );
  require("node:fs").writeFileSync(`${folder}/grandchild`, String(child.pid));
  process.on("SIGTERM", () => {});
  return new Promise(() => {});
}

const hungProcesses = (box, calls) => [calls()[0].pid, Number(box.read(join(box.root, "grandchild")))];

test("a hung model is ended with its whole process group", async () => {
  const box = new Sandbox({ llm_timeout_seconds: 4 });
  const calls = scriptClaude(box, hang);
  await box.endSession(cartSession());
  await until(() => !hungProcesses(box, calls).some(isAlive));
  expect((await box.json(["status"])).failures).toMatchObject([{ cause: expect.stringContaining("within 4 seconds") }]);
});

test.runIf(process.platform === "linux")("the next worker ends a model that a killed worker left behind", async () => {
  const box = new Sandbox();
  const calls = scriptClaude(box, hang);
  await box.hook("session-end", box.payloadFor(cartSession()));
  await until(() => filesUnder(box.root).includes("grandchild"));
  process.kill(calls()[0].parent, "SIGKILL");
  scriptClaude(box, { notes: [cartDraft()] });

  await box.json(["work"]);

  await until(() => !hungProcesses(box, calls).some(isAlive));
  expect(box.notes()).toHaveLength(1);
});

test("when the model keeps failing, the other jobs wait without a call", { tags: "quick" }, async () => {
  const box = new Sandbox();
  const calls = scriptClaude(box, RATE_LIMITED);
  for (let count = 0; count < 6; count++) box.store(cartSession());
  expect(await box.json(["import", "--yes"])).toMatchObject({ imported: 0, waiting: 6 });
  expect(calls()).toHaveLength(3);
});

test("the claude that install found is used from a bare PATH, and when it goes missing jobs wait", async () => {
  const box = new Sandbox({ llm_max_attempts: 1 });
  const calls = scriptClaude(box, { notes: [] });
  await box.install();
  await box.endSession(cartSession(), { env: { PATH: "/nowhere" } });
  expect(calls()).toHaveLength(1);

  rmSync(join(box.bin, "claude"));
  await box.endSession(cartSession());

  expect(box.notes()).toEqual([]);
  expect(await box.json(["status"])).toMatchObject({ backend: "claude", queue: { pending: 1, failed: 0 } });
});

test("jobs that always fail do not starve a good one, and can be dropped", async () => {
  const box = new Sandbox({ llm_max_attempts: 2 });
  scriptClaude(box, RATE_LIMITED);
  for (let count = 0; count < 3; count++) await box.endSession(cartSession());
  await box.json(["work", "--retry"]);
  await box.endSession(cartSession({ cwd: "/srv/good" }));
  scriptClaude(box, ({ prompt }) =>
    prompt.includes("project: good") ? { notes: [] } : { code: 1, stdout: "Prompt is too long" },
  );

  expect(await box.json(["work", "--retry"])).toMatchObject({ finished: 1, queue: { pending: 0, failed: 3 } });
  expect((await box.json(["work", "--discard"])).queue).toEqual({ pending: 0, failed: 0 });
});
