// @module-tag slow
import { join } from "node:path";
import { expect, test } from "vitest";
import { payload } from "../../src/coding-agents/codex/payload.js";
import { DECISION, sessionOf } from "../support/coding-agents.js";
import { connect } from "../support/mcp-client.js";
import { completed, rollout, said } from "../support/rollout.js";
import { Sandbox } from "../support/sandbox.js";
import { ENTER, onTerminal } from "../support/terminal.js";

/** This user has Codex, which is logged in, and no Claude Code. */
function withOnlyCodex(settings) {
  const box = new Sandbox(settings);
  box.write(join(box.bin, "codex"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  box.write(join(box.home, ".codex/auth.json"), '{"OPENAI_API_KEY": "dummy"}');
  return box;
}

const store = (box, id, opening, items) =>
  box.write(
    join(box.home, `.codex/sessions/2026/12/01/rollout-2026-12-01T10-00-00-${id}.jsonl`),
    rollout(items, { id, cwd: box.home }).replace('"originator"', `${JSON.stringify(opening).slice(1, -1)},$&`),
  );

test("a subagent's rollout is not a session: no import takes it, and no hook", async () => {
  const box = new Sandbox({ llm_backend: "offline" });
  const opening = { source: { subagent: { thread_spawn: { parent_thread_id: "parent" } } } };
  const work = [completed("FileChange", { changes: { "merger.md": {} } }), said("AgentMessage", DECISION)];
  const task = "Look at the merger's files";
  store(box, "earlier", opening, [said("UserMessage", task), ...work]);
  const message = ["response_item", { type: "agent_message", content: [{ type: "input_text", text: task }] }];
  const path = store(box, "current", opening, [message, ...work]);
  const { stdout, stderr } = await box.run(["import", "--from", "codex", "--yes", "--json"]);
  expect([JSON.parse(stdout).sessions, stderr]).toEqual([0, ""]);
  expect(await box.json(["capture", path, "--dry-run"])).toMatchObject({ exchanges: 0, first_prompt: null });

  const call = { session_id: "parent", agent_id: "current", transcript_path: path };
  expect(payload.translate({ ...call, hook_event_name: "PreCompact" })).toEqual([]);
  expect(payload.translate({ ...call, tool_name: "Bash" })).toHaveLength(1);
});

test("what a subagent's log copied from its parent is not its work", async () => {
  const box = new Sandbox({ llm_backend: "offline" });
  const edits = ["copied.js", "own.js"].map((file) => completed("FileChange", { changes: { [file]: {} } }));
  const path = store(box, "child", { source: { subagent: {} }, subagent_history_start_ordinal: 2 }, edits);
  let ordinal = 0;
  box.write(
    path,
    box.read(path).replace(/^\{/gm, () => `{"ordinal":${ordinal++},`),
  );
  expect((await box.json(["capture", path, "--dry-run"])).files_edited).toEqual([join(box.home, "own.js")]);
});

test("a note that Codex saves, by a tool or a command, is forgotten with its session", async () => {
  const box = new Sandbox({ llm_backend: "offline" });
  const shop = box.repository("shop");
  await box.install();
  const { id } = sessionOf(box, "codex", shop);
  const { client } = await connect(box, shop, "codex-mcp-client");
  await client.callTool({
    name: "memento_store",
    arguments: { title: "Deploys need the VPN", body: "They hang without it." },
    _meta: { "x-codex-turn-metadata": { session_id: id, thread_id: "a-subagent" } },
  });
  const input = JSON.stringify({ notes: [{ title: "The schema is generated", body: "Change the model instead." }] });
  await box.json(["save"], { cwd: shop, input, env: { CODEX_THREAD_ID: "a-subagent", CODEX_SESSION_ID: id } });
  expect(box.notes()).toMatchObject([{ session_id: id }, { session_id: id }]);
  await box.json(["forget", "--session", id, "--yes"]);
  expect(box.notes()).toEqual([]);
});

test("capture and import say that no model reads a local model's session", async () => {
  const box = withOnlyCodex();
  const [local, cloud] = ["ollama", "openai"].map((provider) =>
    store(box, provider, { model_provider: provider }, [
      said("UserMessage", `${DECISION} Ask ${provider}.`),
      said("AgentMessage", "Done."),
    ]),
  );
  const backendOf = async (path) => (await box.json(["capture", path, "--dry-run"])).backend;
  expect([await backendOf(local), await backendOf(cloud)]).toEqual(["offline", "codex"]);
  const { stdout } = await box.run(["import", "--from", "codex", "--dry-run"]);
  expect(stdout).toMatch(/2 of them substantial.*in 1 call to.*No model reads the 1 session/s);
});

test("with only Codex, install ends on the trust step, and status and doctor say who pays", async () => {
  const box = withOnlyCodex();
  const { stdout } = await box.run(["install", "--yes", "--agent", "codex"]);
  expect(stdout).toContain("Back end: offline (auto: no claude found; codex for sessions of Codex)");
  expect(stdout).toContain("MEMENTO_DISABLE=1 codex --no-daemon");
  expect(stdout).toMatch(/Next: Start `codex`, and trust Memento's hooks[^\n]*\n$/);
  const payer = "codex's own login, for sessions of Codex";
  expect(await box.json(["status"])).toMatchObject({ backend: "offline", payer });
  expect((await box.run(["doctor"])).stdout).toContain(`codex for sessions of Codex); paid by ${payer}`);
});

test("with only Codex, a terminal is asked nothing about Claude Code", async () => {
  const box = withOnlyCodex();
  await box.install();
  const { screen } = await onTerminal(box, ["install"], [[/Codex is here too|Let Claude Code/, ENTER]]);
  expect(screen).toContain("Sessions of Codex are distilled by codex.");
  expect(screen).not.toContain("Let Claude Code");
});

test("a session is told that Memento is off, since Codex's server may have kept the variable", async () => {
  const box = new Sandbox({ llm_backend: "offline" });
  const { id, path } = sessionOf(box, "codex", box.home);
  const input = JSON.stringify({ session_id: id, transcript_path: path, cwd: box.home });
  const start = async (agent) =>
    (await box.run(["hook", "session-start", agent], { input, env: { MEMENTO_DISABLE: "1" } })).stdout;
  expect(JSON.parse(await start("codex"))).toEqual({ systemMessage: expect.stringContaining("daemon restart") });
  expect(await start("claude")).toBe("");
});
