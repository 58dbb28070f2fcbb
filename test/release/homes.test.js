import { join } from "node:path";
import { expect, test } from "vitest";
import { fingerprint } from "../../src/core/fingerprint.js";
import { filesUnder } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { storedHome, unpackHome } from "./stored-home.js";
import { answerWithFact, DEPLOY, HABIT, SESSIONS, WAITING_FACT } from "./tour.js";

/** Each of these left a home folder after the tour, which must never be recorded again. */
const RELEASES = ["0.2.0", "0.3.0"];
const NOTE = "notes/sum-cart-totals-in-integer-cents.md";

const storedUnder = (stored, folder) => Object.keys(stored).filter((path) => path.startsWith(folder));

test("the hash that names a folder's state is the one that 0.2.0 used", () => {
  expect(fingerprint("/home/ada/memento")).toBe("e354298e3ad7efca");
});

test.each(RELEASES)(
  "%s: an upgrade keeps the vault, settings, ledger, archive and logs, and registers each hook once",
  async (release) => {
    const stored = storedHome(release);
    const box = unpackHome(stored);
    scriptClaude(box, { notes: [] });
    await box.install();
    const cwd = join(box.home, "shop");

    for (const path of storedUnder(stored, "memento/notes/")) expect(box.read(join(box.home, path))).toBe(stored[path]);
    expect(await box.json(["config"])).toMatchObject({ exclude: ["~/clients"], conversation_retention_days: 0 });
    const status = await box.json(["status"]);
    expect(status).toMatchObject({ queue: { pending: 2, failed: 0 }, sync: { remote: join(box.home, "remote.git") } });
    expect(status.last_captures.map((capture) => capture.session_id)).toContain(SESSIONS.captured);
    expect((await box.json(["why", NOTE])).evidence[0]).toMatchObject({ turn: 1, session_id: SESSIONS.captured });
    expect(await box.json(["search", "fortnight", "--sessions"])).toMatchObject([{ session_id: SESSIONS.imported }]);
    expect((await box.json(["log"])).map((entry) => entry.session)).toContain(SESSIONS.recalling);
    expect((await box.json(["verify"], { cwd })).doubtful).toMatchObject([{ path: NOTE }]);
    expect(await box.json(["restore", "older-idea"])).toMatchObject({ path: "notes/older-idea.md" });
    expect(await box.json(["restore", "stale-guess"])).toMatchObject({ path: "notes/stale-guess.md" });
    const promoted = await box.json(["promote", "keep-logs-for-a-fortnight", "--to", "team"]);
    expect(promoted.outcome).toBe("unchanged");

    const start = { session_id: "new", cwd, source: "startup" };
    const briefing = (await box.hook("session-start", start)).stdout;
    for (const text of ["Always use pnpm.", "Finish the tax table"]) expect(briefing).toContain(text);
    const ask = (session_id) => box.hook("prompt", { session_id, cwd, prompt: "Clear the product cache on write" });
    expect((await ask(SESSIONS.recalling)).stdout).not.toContain("Clear the product cache on write");
    expect((await ask("other")).stdout).toContain("Clear the product cache on write");

    const { hooks } = JSON.parse(box.read(join(box.claudeFolder, "settings.json")));
    for (const event of ["SessionStart", "UserPromptSubmit", "Stop", "PreCompact", "SessionEnd"])
      expect(hooks[event].flatMap((group) => group.hooks)).toHaveLength(1);
  },
);

test.each(RELEASES)(
  "%s: waiting work is finished, and what was done, forgotten or kept out is not sent again",
  async (release) => {
    const stored = storedHome(release);
    const box = unpackHome(stored);
    const { structured_output: facts } = JSON.parse(
      answerWithFact("Write commit messages in English.", WAITING_FACT).stdout,
    );
    const notes = [{ title: "Deploy on Tuesdays", body: "Support is fully staffed then.", evidence: [DEPLOY] }];
    const stdout = JSON.stringify({ is_error: false, total_cost_usd: 0.01, structured_output: { ...facts, notes } });
    const calls = scriptClaude(box, { stdout });

    expect(await box.json(["work", "--retry"])).toMatchObject({ notes: ["notes/deploy-on-tuesdays.md"] });
    expect(box.read("memory.md")).toMatch(/Always use pnpm\.[\s\S]*Write commit messages in English\./);
    expect(calls()).toHaveLength(2);

    const skipped = async (name) => (await box.json(["capture", SESSIONS[name]])).skipped;
    expect(await skipped("captured")).toBe("nothing new");
    expect(await skipped("forgotten")).toBe("forgotten");
    expect(await skipped("paused")).toBe("switched off");
    expect(await skipped("disabled")).toBe("switched off");
    expect(calls()).toHaveLength(2);
    const { clusters } = await box.json(["inception", "--dry-run"]);
    expect(clusters.filter(({ pattern }) => pattern)).toHaveLength(1);
    expect(clusters.flatMap((cluster) => cluster.new_notes).join()).not.toContain("product-cache");
    expect(box.lines().filter((line) => line.includes(SESSIONS.captured))).toHaveLength(1);

    expect(box.git(["ls-files"])).toContain("notes/not-yet-committed.md");
    await box.json(["sync"]);
    const pushed = box.git(["ls-tree", "-r", "--name-only", "main"], join(box.home, "remote.git"));
    for (const path of storedUnder(stored, "memento/notes/")) expect(pushed).toContain(path.slice("memento/".length));
    expect(pushed).toContain("notes/deploy-on-tuesdays.md");
    expect(filesUnder(join(box.state, "postgres/withdrawals"))).toHaveLength(3);
  },
);

test.each(RELEASES)(
  "%s: uninstall removes the hooks, server and skills that it added, and leaves the vault",
  async (release) => {
    const stored = storedHome(release);
    const box = unpackHome(stored);
    await box.json(["uninstall", "--yes"]);
    const left = filesUnder(box.home).filter(
      (path) => /^\.claude(?!\/projects)/.test(path) && !path.includes("backup"),
    );
    expect(left.filter((path) => /memento/i.test(path + box.read(join(box.home, path))))).toEqual([]);
    expect(box.read(NOTE)).toBe(stored[`memento/${NOTE}`]);
  },
);

test("0.2.0: an upgrade tells of its new model calls before it makes any, and says so once", async () => {
  const box = unpackHome(storedHome("0.2.0"));
  const calls = scriptClaude(box, { notes: [] });
  const told = async (...args) => (await box.install(...args)).remarks.join("\n");

  expect(await told("--dry-run")).toMatch(/add_triggers false\n.*learn_habits false\nRestart .* 0\.2\.0/);
  await box.json(["config", "set", "conversation_archive", "false"]);
  expect(await told("--dry-run")).not.toContain("learn_habits");
  await box.json(["config", "unset", "conversation_archive"]);
  await box.json(["config", "set", "add_triggers", "false"]);
  const remarks = await told();
  expect([/add_triggers/.test(remarks), /learn_habits/.test(remarks)]).toEqual([false, true]);
  await box.idle();
  expect(calls()).toEqual([]);
  expect(await told()).not.toMatch(/learn_habits|Restart/);
});

test("0.3.0: habits, triggers, feedback, imported memories and other agents survive an upgrade", async () => {
  const box = unpackHome(storedHome("0.3.0"));
  scriptClaude(box, { notes: [] });
  await box.install();
  const session = { session_id: "new", cwd: join(box.home, "shop") };

  expect((await box.hook("session-start", { ...session, source: "startup" })).stdout).toContain(HABIT);
  const command = { ...session, tool_name: "Bash", tool_input: { command: "npm run migrate" } };
  expect((await box.hook("tool", command)).stdout).toContain("A migration locks the orders.");
  const { doubts } = await box.json(["why", "the-printer-is-on-the-second-floor"]);
  expect(doubts).toEqual(["marked wrong: It was sold"]);
  expect(await box.json(["import", "--from", "auto-memory"])).toMatchObject({ memories: 1, new: 0 });

  await box.json(["uninstall", "--yes"]);
  const left = filesUnder(box.home).filter((path) => /^\.(?:codex|gemini)\//.test(path) && !path.includes("backup"));
  expect(left.filter((path) => /memento/i.test(box.read(join(box.home, path))))).toEqual([]);
});
