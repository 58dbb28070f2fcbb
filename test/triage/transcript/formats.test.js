import { join } from "node:path";
import { expect, test } from "vitest";
import { openTranscript } from "../../../src/coding-agents/transcript/read.js";
import { loadContext } from "../../../src/config/context.js";
import { admit } from "../../../src/triage/admission.js";
import { parse } from "../../support/events.js";
import { completed, rollout, said, typed } from "../../support/rollout.js";
import { Sandbox } from "../../support/sandbox.js";
import { cartSession, ROOT_CAUSE, Transcript } from "../../support/transcript.js";

// @module-tag slow

const message = (role, text) => ["response_item", { type: "message", role, content: [{ type: "input_text", text }] }];
const lines = (...entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
const opening = [message("developer", "You are a coding agent."), message("user", "# AGENTS.md instructions for shop")];
const talk = (user) => rollout([...opening, said(user, "Fix the cart total"), said("AgentMessage", ROOT_CAUSE)]);

test("a current rollout gives each message, command and change once", { tags: "quick" }, () => {
  const command = (id, line, fields) =>
    completed("CommandExecution", { id, command: ["bash", "-lc", line], ...fields });
  const { live, facts } = parse(
    rollout([
      ...opening,
      message("user", "Fix the cart"),
      said("UserMessage", "Fix the cart"),
      typed("Fix the cart"),
      ["response_item", { type: "function_call", name: "exec_command", arguments: '{"cmd":"npm test"}', call_id: "a" }],
      command("a", "npm test", {
        status: "failed",
        exit_code: 1,
        aggregated_output: "1 failed",
        cwd: "file:///srv/my%20lib",
      }),
      [
        "response_item",
        { type: "function_call_output", call_id: "a", output: "Process exited with code 1\nOutput:\n" },
      ],
      command("b", "rm -r src", { status: "declined" }),
      completed("FileChange", { id: "c", status: "completed", changes: { "/srv/shop-api/cart.js": {} } }),
      completed("FileChange", { id: "d", status: "failed", changes: { "tax.js": {} } }),
      said("AgentMessage", "Fixed."),
      said("UserMessage", "Again"),
      said("UserMessage", "Again"),
    ]),
  );
  expect(live).toMatchObject([
    { kind: "prompt", text: "Fix the cart" },
    { kind: "shell", command: "npm test", failed: true, output: "1 failed" },
    { kind: "rejection", how: "refused", command: "rm -r src" },
    { kind: "edit", path: "/srv/shop-api/cart.js", failed: false },
    { kind: "edit", path: "/srv/shop-api/tax.js", failed: true },
    { kind: "reply", text: "Fixed." },
    { kind: "prompt", turn: 1 },
    { kind: "prompt", turn: 2 },
  ]);
  expect([...facts.folders]).toEqual(["/srv/shop-api", "/srv/my lib"]);
});

test("a changed format is told from a session in which nothing was asked", { tags: "quick" }, async () => {
  const box = new Sandbox();
  const context = await loadContext(box.env);
  const verdictOn = (text) => {
    try {
      return admit(context, openTranscript(box.write(join(box.root, "t.jsonl"), text)), {}).refusal;
    } catch (error) {
      return /no recognised turn/.test(error.message) ? "reported" : error;
    }
  };
  const silent = [
    "",
    '{"type":"user","mess',
    rollout(opening),
    lines({ type: "summary", summary: "Fixing the cart total" }, { type: "new-bookkeeping", mode: "plan" }),
    new Transcript().command("/clear").text,
    new Transcript().user("Hook feedback: run the tests", { isMeta: true }).assistant("I will run the tests.").text,
  ];
  const changed = [
    talk("HumanTurn"),
    cartSession().text.replaceAll('"type":"user"', '"type":"human"'),
    cartSession().text.replaceAll('"message":', '"body":'),
    lines({ kind: "turn", words: "购物车的总额差了一分钱" }),
    "user: fix the cart\nagent: fixed\n",
  ];
  expect(silent.map(verdictOn)).toEqual(silent.map(() => "empty"));
  expect(changed.map(verdictOn)).toEqual(changed.map(() => "reported"));
});

test("import, capture, status and doctor report such a transcript, and it is captured once it can be read", async () => {
  const box = new Sandbox({ llm_backend: "offline" });
  await box.install();
  const path = box.write(join(box.home, ".codex/sessions/2026/01/01/rollout-a.jsonl"), talk("HumanTurn"));
  const reported = expect.stringContaining("no recognised turn");

  expect((await box.run(["import", "--from", "codex", "--yes"])).stderr).toContain(path);
  expect((await box.json(["status"])).failures).toMatchObject([{ cause: reported }]);
  expect(await box.run(["capture", path])).toMatchObject({ code: 1, stderr: reported });
  await box.hook("session-end", { session_id: "a", transcript_path: path, cwd: box.home });
  await box.idle();
  expect(await box.json(["status"])).toMatchObject({ queue: { pending: 0, failed: 1 } });
  expect(await box.run(["doctor"])).toMatchObject({ code: 1, stdout: reported });

  box.write(path, talk("UserMessage"));
  await box.run(["work", "--retry"]);
  expect(box.lines()).toEqual([expect.stringContaining("Fix the cart total")]);
  expect((await box.json(["status"])).failures).toEqual([]);
});
