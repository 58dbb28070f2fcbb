import { existsSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesUnder, Sandbox, until } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession, ROOT_CAUSE, Transcript } from "../support/transcript.js";

// @module-tag slow

const SILENT = { code: 0, stdout: "", stderr: "" };

async function installed(settings) {
  const box = new Sandbox(settings);
  await box.install();
  return box;
}

test("writes the line in local time, and exits while the model is still thinking", { tags: "quick" }, async () => {
  const box = new Sandbox();
  const calls = scriptClaude(box, async ({ require, folder }) => {
    while (!require("node:fs").existsSync(`${folder}/go`)) await new Promise((resolve) => setTimeout(resolve, 20));
    return { notes: [] };
  });
  await box.install();
  const session = cartSession({ time: Date.UTC(2026, 2, 1, 23, 30), branch: "fix/cart" });

  expect(await box.hook("session-end", box.payloadFor(session), { env: { TZ: "Asia/Tokyo" } })).toMatchObject(SILENT);

  const story = `The cart total is off by a cent. Find out why and fix it. → ${ROOT_CAUSE}`;
  expect(box.read("fleeting/2026-03-02.md")).toBe(
    `# 2026-03-02\n\n## Sessions\n\n- 08:30 \`${session.id}\` [[shop-api]] (fix/cart) — 1 exchange, 3 files edited — ${story}\n`,
  );
  expect(box.read("projects/shop-api.md")).toContain(
    `\n- 2026-03-02 \`${session.id}\` — ${story} (1 exchange, 3 files edited)\n`,
  );
  await until(() => calls().length === 1);
  box.write(join(box.root, "go"), "");
  await box.idle();
  expect(box.git(["status", "--porcelain"])).toBe("");
});

test("a session with nothing asked leaves nothing, and a command's arguments count as asking", async () => {
  const box = await installed();
  await box.endSession(new Transcript().command("/clear").command("/model", "opus"));
  await box.hook("session-end", { session_id: "a", transcript_path: join(box.home, "never-written.jsonl") });
  expect([box.lines(), filesUnder(join(box.state, "queue"))]).toEqual([[], []]);

  await box.endSession(new Transcript().command("/review", "the cart").assistant("Perfect! It is fine."));
  expect(box.lines()).toEqual([expect.stringMatching(/0 exchanges — \/review the cart → It is fine.$/)]);
});

test("a resumed session updates its line for that day, and gets another on another day", async () => {
  const box = await installed();
  const session = new Transcript({ time: Date.UTC(2026, 2, 1, 9) }).user("First");
  await box.endSession(session);
  box.write(
    "fleeting/2026-03-01.md",
    `${box.read("fleeting/2026-03-01.md")}\n## Mine\n\nLunch.\n`.replaceAll("\n", "\r\n"),
  );
  await box.endSession(session.user("Second"));
  session.time += 86_400_000;
  await box.endSession(session.command("/exit"));
  expect(box.read("fleeting/2026-03-01.md")).toMatch(
    /^# 2026-03-01\r\n\r\n## Sessions\r\n\r\n- [^\n]* 2 exchanges — First\r\n\r\n## Mine\r\n\r\nLunch.\r\n$/,
  );
  expect(box.lines()).toHaveLength(1);

  await box.endSession(session.user("Third"));
  expect(box.lines().map((line) => /\d exchanges/.exec(line)[0])).toEqual(["2 exchanges", "3 exchanges"]);
  expect(box.read("projects/shop-api.md").match(/^- [\d-]{10}/gm)).toEqual(["- 2026-03-01", "- 2026-03-02"]);
});

test("a line that the user added to is theirs", async () => {
  const box = await installed();
  const session = new Transcript({ time: Date.UTC(2026, 2, 1, 9) }).user("First");
  await box.endSession(session);
  box.write("fleeting/2026-03-01.md", box.read("fleeting/2026-03-01.md").replace("First", "First (bill this)"));

  await box.endSession(session);
  expect(box.lines()).toHaveLength(1);
  await box.endSession(session.user("Second"));
  expect(box.lines()).toEqual([expect.stringContaining("(bill this)"), expect.stringContaining("2 exchanges")]);
});

test("a prompt, a branch and a session id stay text in the log", async () => {
  const box = await installed();
  const session = new Transcript({ branch: "a]]<b>" })
    .user("# Hi\n![[secret]] <img src=x> %%hide #tag\u2028- 10:00 \ud83d")
    .assistant("## Done\n```\ncode\n```");
  await box.hook("session-end", { ...box.payloadFor(session), session_id: "../../x`\n# y" });
  expect(box.lines()).toEqual([
    expect.stringMatching(
      /^- \d\d:\d\d `[0-9a-f]{16}` \[\[shop-api\]\] \(a\]\]&lt;b>\) — 1 exchange — # Hi !\\\[\\\[secret\]\] &lt;img src=x> %\\%hide \\#tag - 10:00 \ufffd → Done$/,
    ),
  ]);
});

test("a transcript too large for the hook is logged by the worker", async () => {
  const box = await installed();
  await box.endSession(cartSession().tool("Read", { file_path: "/big" }, "x".repeat(4_000_000)));
  expect([box.lines().length, box.notes().length]).toEqual([1, 1]);
});

test.each(["session-end", "session-start", "pre-compact"])(
  "%s is silent on bad, empty and never-closed input",
  async (event) => {
    const box = new Sandbox();
    const inputs = [
      "",
      "not json",
      "[]",
      '{"transcript_path":7,"cwd":{}}',
      `{"transcript_path":"${box.home}"}`,
      null,
      "x".repeat(11_000_000),
    ];
    for (const input of inputs) expect(await box.run(["hook", event], { input })).toMatchObject(SILENT);
    await box.idle();
    expect(existsSync(box.vault)).toBe(false);
  },
);

test("while the vault is missing the job waits, and no new vault takes its place", async () => {
  const box = await installed();
  rmSync(box.vault, { recursive: true });
  expect(await box.endSession(cartSession())).toMatchObject(SILENT);
  expect(await box.json(["status"])).toMatchObject({ vault_exists: false, queue: { pending: 1, failed: 0 } });

  await box.install();
  await box.json(["work", "--retry"]);
  expect([box.lines().length, box.notes().length]).toEqual([1, 1]);
});

test("PreCompact captures, and SessionEnd then sends only what came after", { tags: "quick" }, async () => {
  const box = new Sandbox();
  const calls = scriptClaude(box, { notes: [cartDraft()] });
  const session = cartSession();
  await box.hook("pre-compact", box.payloadFor(session));
  await box.idle();
  expect(box.notes()).toHaveLength(1);

  await box.endSession(session.user("Now the invoice").edit("invoice.js"));

  expect(box.lines()).toHaveLength(1);
  expect(/<conversation>\n(.*)\n<\/conversation>/s.exec(calls()[1].prompt)[1]).toBe(
    "<user>Now the invoice</user>\n<tool>Edited invoice.js</tool>",
  );
});

test("SessionStart sweeps up sessions that ended uncaptured since the install, and no others", async () => {
  const box = new Sandbox({ sweep_idle_minutes: 0 });
  const named = (name) => new Transcript().user(name);
  utimesSync(box.store(named("before the install")), new Date(1e12), new Date(1e12));
  await box.install();
  box.configure({ sweep_idle_minutes: 30 });
  const [killed, running] = [named("killed"), named("running")];
  const claude = box.start(process.execPath, ["-e", "process.stdin.resume()"], { input: null });
  await box.hook("session-start", box.payloadFor(killed), { env: { CLAUDE_PID: String(claude.child.pid) } });
  box.store(named("unknown"));
  const startNext = async () => {
    await box.idle();
    await box.hook(
      "session-start",
      { session_id: running.id, cwd: running.cwd },
      { env: { CLAUDE_PID: String(process.pid) } },
    );
    await box.idle();
    return box.lines().map((line) => line.split(" — ").at(-1));
  };
  box.store(running);
  expect(await startNext()).toEqual([]);

  claude.child.kill("SIGKILL");
  await claude.done;
  expect(await startNext()).toEqual(["killed"]);
  box.configure({ sweep_idle_minutes: 0 });
  expect(await startNext()).toEqual(["killed", "unknown"]);
});

test("the sweep keeps each session to the vault that it was started with", async () => {
  const box = await installed({ sweep_idle_minutes: 0 });
  const env = { MEMENTO_VAULT_PATH: join(box.home, "work"), CLAUDE_PID: "4194303" };
  const killed = new Transcript().user("Killed");
  await box.endSession(new Transcript().user("Ended"), { env });
  await box.hook("session-start", { session_id: killed.id }, { env });
  await box.idle();
  box.store(killed);

  await box.hook("session-start", { session_id: "next" });
  await box.idle();

  expect(box.lines()).toEqual([]);
  box.vault = env.MEMENTO_VAULT_PATH;
  expect(box.lines()).toHaveLength(2);
});
