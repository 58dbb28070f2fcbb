import { rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession, Transcript } from "../support/transcript.js";

// @module-tag slow

const LAST_YEAR = new Date(Date.now() - 365 * 86_400_000);

/** The model answers for every note but the second. */
function answerAll({ prompt }) {
  const triggers = [...prompt.matchAll(/<note number="(\d+)">\ntitle: (.*)/g)]
    .map(([, note, title]) => ({ note: Number(note), cues: [`about ${title}`], on_command: ["make seed", "./up.sh"] }))
    .filter(({ note }) => note !== 2);
  return { stdout: JSON.stringify({ type: "result", total_cost_usd: 0.01, structured_output: { triggers } }) };
}

class EarlierVault extends Sandbox {
  async begin() {
    await this.json(["save"], { input: JSON.stringify({ notes: [{ title: "Mine by hand", body: "Mine." }] }) });
    this.calls = scriptClaude(this, answerAll);
    return this;
  }

  earlier(name, changes) {
    const properties = {
      title: name,
      source: "session",
      project: "shop",
      date: "2026-01-05T10:00:07",
      session_id: "s1",
    };
    const lines = Object.entries({ ...properties, ...changes }).map(([key, value]) => `${key}:  ${value}\n`);
    const text = `---\n${lines.join("")}# A comment.\n---\n\nRun \`make seed\` first.\n`;
    this.write(`notes/${name}.md`, text);
    this.age(`notes/${name}.md`);
    return text;
  }

  age(path) {
    utimesSync(this.resolve(path), LAST_YEAR, LAST_YEAR);
  }

  async work() {
    await this.json(["work"]);
    return this.calls().map(({ prompt }) => prompt.match(/(?<=^title: ).*/gm));
  }
}

test("Memento's earlier notes get triggers once, and nothing else is sent or changed", { tags: "quick" }, async () => {
  const box = await new EarlierVault().begin();
  const [first, second] = [box.earlier("first"), box.earlier("second")];
  const others = Object.entries({
    diary: { source: "therapy" },
    undated: { date: "2026-01-05" },
    decided: { always: false },
    untagged: { source: "manual" },
    withheld: {},
  }).map(([name, changes]) => [name, box.earlier(name, changes)]);
  box.write(".obsidian/app.json", JSON.stringify({ userIgnoreFilters: ["notes/withheld.md"] }));

  expect(await box.work()).toEqual([["first", "second"]]);
  const withLines = (text, lines) => text.replace("\n---\n", `\n${lines}\n---\n`);
  expect(box.read("notes/first.md")).toBe(withLines(first, "cues: [about first]\non-command: [make seed]"));
  expect(box.read("notes/second.md")).toBe(withLines(second, "cues: []"));
  for (const [name, text] of others) expect(box.read(`notes/${name}.md`)).toBe(text);
  expect(box.git(["log", "-1", "--format=%s"]).trim()).toBe("Say when 2 notes apply");

  // Another machine has only the vault to go by.
  rmSync(join(box.state, "triggers"), { recursive: true });
  for (const name of ["first", "second"]) box.age(`notes/${name}.md`);
  expect(await box.work()).toHaveLength(1);
});

test("the work keeps to a tenth of the daily cap, with many notes of one project to a call", async () => {
  const box = await new EarlierVault({ daily_call_limit: 20 }).begin();
  for (let at = 0; at < 35; at++) box.earlier(`shop-${at}`);
  box.earlier("older", { project: "blog", date: "2025-01-05T10:00:07" });
  await box.work();
  expect((await box.work()).map((titles) => titles.length)).toEqual([30, 5]);
  box.configure({ daily_call_limit: 30 });
  expect((await box.work()).at(-1)).toEqual(["older"]);
});

test("nothing is sent while it is off, offline, paused, held for review or without readable settings", async () => {
  const box = await new EarlierVault().begin();
  box.earlier("first");
  for (const settings of [
    "add_triggers: false",
    "add_triggers: flase",
    "add_trigers: false",
    "llm_backend: offline",
    "hold_for_review: true",
    "exclude: [a",
  ]) {
    box.write(box.settingsFile, settings);
    await box.run(["work"]);
  }
  box.write(box.settingsFile, "");
  await box.json(["pause"]);
  await box.run(["work"]);
  expect(box.calls()).toEqual([]);
  await box.json(["resume"]);
  expect(await box.work()).toEqual([["first"]]);
});

test("a note waits while its folder is excluded, and for its session's gateway", async () => {
  const box = await new EarlierVault().begin();
  const cwd = box.repository("shop-api");
  const session = cartSession({ cwd });
  const env = { ANTHROPIC_BASE_URL: "https://gateway.example.invalid" };
  scriptClaude(box, { notes: [cartDraft()] });
  await box.endSession(session, { env });
  box.calls = scriptClaude(box, answerAll);
  box.earlier("first", { project: "shop-api", session_id: session.id });

  expect(await box.work()).toHaveLength(1);
  box.configure({ exclude: [cwd] });
  await box.json(["work"], { env });
  expect(box.calls()).toHaveLength(1);
  box.configure({ exclude: [] });
  await box.json(["work"], { env });
  expect(box.calls()[1]).toMatchObject({ env, prompt: expect.stringContaining("title: first") });
});

test("a failure shows in status, changes no note, and is not repeated at once", async () => {
  const box = await new EarlierVault().begin();
  const text = box.earlier("first");
  scriptClaude(box, { notes: [] });
  await box.work();
  expect(await box.work()).toHaveLength(1);
  expect(box.read("notes/first.md")).toBe(text);
  expect((await box.run(["status"])).stdout).toContain(
    "Adding triggers to earlier notes failed: The model's answer holds no list of triggers",
  );
});

test.each([
  [{}, ["typed"]],
  [{ hold_for_review: true }, []],
])(
  "with %j, a standing rule is made only of what the archive shows the person to have typed",
  async (settings, rules) => {
    const box = await new EarlierVault(settings).begin();
    const said = {
      typed: "Never amend a commit with the #wip tag.",
      agents: "I never amend a commit that is pushed.",
      printed: "Never amend a commit, says this tool.",
    };
    const session = new Transcript().user(said.typed).bash("make", said.printed, true).assistant(said.agents);
    scriptClaude(box, { notes: [] });
    await box.capture(session);
    for (const [name, quote] of Object.entries({ ...said, elsewhere: said.typed })) {
      const id = name === "elsewhere" ? "s1" : session.id;
      const text = box.earlier(name, {
        title: "Never amend a commit",
        type: "decision",
        session_id: id,
        reviewed: true,
      });
      box.write(`notes/${name}.md`, `${text}\n## Evidence\n\n> ${quote.replace("#", "\\#")}\n`);
      box.age(`notes/${name}.md`);
    }
    const triggers = [1, 2, 3, 4].map((note) => ({ note, always: true, cues: ["fix up"] }));
    scriptClaude(box, { answer: { triggers } });
    await box.json(["work"]);

    expect(box.notes().filter(({ cues }) => cues)).toHaveLength(4);
    expect(box.notes().flatMap(({ always, path }) => (always ? path : []))).toEqual(
      rules.map((name) => `notes/${name}.md`),
    );
  },
);
