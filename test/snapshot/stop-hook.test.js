import { join } from "node:path";
import { expect, test } from "vitest";
import { filesUnder } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { SnapshotSandbox } from "../support/snapshot.js";
import { Transcript } from "../support/transcript.js";

// @module-tag slow

const rule = (name) => `From now on, deploy with the ${name} script.`;
const fact = (name) => `[shop-api] Deploy with the ${name} script.`;

test("a statement reaches memory.md once, committed, and stays out once the user has deleted it", {
  tags: "quick",
}, async () => {
  const box = new SnapshotSandbox();
  const session = await box.say(`Fix the cart. ${rule("blue")}`);
  expect(box.facts()).toEqual([fact("blue")]);
  expect(box.git(["status", "--porcelain"])).toBe("");

  box.write("memory.md", "# Memory\n");
  await box.stop(session);
  await box.stop(session.user("Go on.").assistant("Done."));
  const fork = box.session();
  fork.entries = session.entries.slice(0, 2);
  await box.stop(fork);
  expect(box.facts()).toEqual([]);
  expect(box.queued()).toEqual([]);
});

test("only what the person typed, and did not take back, counts", async () => {
  const box = new SnapshotSandbox();
  const session = await box.say("Hello.");
  const before = session.parent;
  session.user(rule("rewound"));
  session.parent = before;
  session
    .user(`Look at this. <system-reminder>${rule("reminder")}</system-reminder>`)
    .assistant(rule("assistant"))
    .bash("cat NOTES", rule("tool"))
    .command("/review", rule("command"))
    .user(rule("skill"), { isMeta: true })
    .user(rule("summary"), { isCompactSummary: true })
    .user(rule("subagent"), { isSidechain: true })
    .user(rule("peer"), { origin: { kind: "task-notification" } })
    .user(`<bash-stdout>${rule("shell")}</bash-stdout>`)
    .entry("api-request-blob", { message: { role: "user", content: rule("blob") } })
    .entry("attachment", { attachment: { type: "queued_command", commandMode: "prompt", prompt: rule("queued") } });
  await box.stop(session, { payload: { last_assistant_message: rule("reply") } });
  expect(box.facts()).toEqual([fact("queued")]);
});

test("the first look reaches back over an interrupted turn, and no further", async () => {
  const box = new SnapshotSandbox();
  const session = box.session().user(rule("old")).assistant("Yes.").user(rule("blue")).assistant("Let me see.");
  await box.stop(session.user("[Request interrupted by user]").user("Go on.").assistant("Done."));
  expect(box.facts()).toEqual([fact("blue")]);
});

test("a turn too long for the hook, and one that no Stop followed, are heard all the same", async () => {
  const box = new SnapshotSandbox();
  const session = box.session().user(rule("blue")).bash("cat big", "x".repeat(3_000_000)).assistant("Done.");
  await box.stop(session);
  await box.endSession(session.user("Never rebase a shared branch."));
  expect(box.facts()).toEqual([fact("blue"), "[shop-api] Never rebase a shared branch."]);
});

test.each([
  ["MEMENTO_DISABLE", {}, { MEMENTO_DISABLE: "1" }],
  ["our own model call", {}, { MEMENTO_WORKER: "1" }],
  ["skip_unattended", { skip_unattended: true }, { CLAUDE_CODE_SESSION_ATTENDED: "0" }],
  ["exclude", { exclude: ["~/shop-api"] }, {}],
  ["snapshot_enabled", { snapshot_enabled: false }, {}],
])("%s keeps a statement out, also afterwards", async (_, settings, env) => {
  const box = new SnapshotSandbox(settings);
  const session = await box.stop(box.session().user(rule("hidden")).assistant("Yes."), { env });
  expect(filesUnder(box.state)).toEqual([]);
  box.configure({ skip_unattended: false, exclude: [], snapshot_enabled: true });
  await box.stop(session.user(rule("blue")).assistant("Yes."));
  expect(box.facts()).toEqual([fact("blue")]);
});

test("what was said during a pause stays out, though its turn ends after it", async () => {
  const box = new SnapshotSandbox();
  await box.json(["pause"]);
  const session = new Transcript({ time: Date.now() - 1000 }).user(rule("hidden"));
  await box.json(["resume"]);
  await box.stop(session.assistant("Yes."));
  expect([box.facts(), box.queued()]).toEqual([[], []]);
});

test("a session that went into an excluded folder is sent to no model", async () => {
  const box = new SnapshotSandbox({ exclude: ["~/client"] });
  const calls = scriptClaude(box, { notes: [] });
  await box.stop(
    box
      .session()
      .user(rule("blue"))
      .tool("Read", { file_path: join(box.home, "client/a.txt") }),
  );
  expect([calls(), box.queued()]).toEqual([[], []]);
});

test("the queue holds no secret and no private text", async () => {
  const box = new SnapshotSandbox({ daily_call_limit: 0 });
  scriptClaude(box, { notes: [] });
  await box.say("From now on use postgres://app:Zq8x7Lk2Pw@db.internal/shop <private>for Alice</private> in staging.");
  expect(box.queued()).toEqual([expect.stringContaining("in staging")]);
  expect(box.queued()[0]).not.toMatch(/Zq8x7Lk2Pw|Alice/);
});

test("bad input is met with silence", async () => {
  const box = new SnapshotSandbox();
  const damaged = box.write(join(box.home, "t.jsonl"), '\0\n\n{"type":"user","message":7}\n{"type":"user","mess');
  const payloads = [damaged, box.home, "/gone", 7].map((path) => ({ session_id: "s", transcript_path: path }));
  for (const input of ["", "{", ...payloads.map((payload) => JSON.stringify(payload))])
    expect(await box.run(["hook", "stop"], { input })).toMatchObject({ code: 0, stdout: "", stderr: "" });
  expect(filesUnder(box.state).filter((path) => !path.startsWith("sessions/"))).toEqual([]);
});

test("doctor misses the hook of an earlier install, install adds it, and uninstall takes it out", async () => {
  const box = new SnapshotSandbox();
  const path = join(box.claudeFolder, "settings.json");
  await box.install();
  const { Stop, ...others } = JSON.parse(box.read(path)).hooks;
  expect(Stop[0].hooks[0].command).toMatch(/ hook stop$/);
  box.write(path, JSON.stringify({ hooks: others }));
  expect((await box.run(["doctor"])).stdout).toMatch(/settings\.json: Stop/);
  await box.install();
  expect(JSON.parse(box.read(path)).hooks.Stop).toEqual(Stop);
  await box.json(["uninstall", "--yes"]);
  expect(
    filesUnder(box.claudeFolder)
      .map((name) => box.read(join(box.claudeFolder, name)))
      .join(),
  ).not.toMatch(/hook stop/);
});
