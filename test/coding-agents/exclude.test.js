import { join } from "node:path";
import { expect, test } from "vitest";
import { transcriptFile } from "../../src/coding-agents/transcript/file.js";
import { loadContext } from "../../src/config/context.js";
import { admit } from "../../src/triage/admission.js";
import { geminiCall, geminiChat, geminiPrompt, geminiReply } from "../support/coding-agents.js";
import { completed, rollout, said } from "../support/rollout.js";
import { Sandbox } from "../support/sandbox.js";

const codex = (cwd, item) => rollout([said("UserMessage", "Fix it"), item], { cwd });
const gemini = (cwd, ...calls) => geminiChat([geminiPrompt("Fix it"), geminiReply("", calls)], { cwd });
const reading = (cwd, path) => ({ cwd, command: ["cat", path], parsed_cmd: [{ type: "read", path }] });

test.each([
  ["a read by Codex", (cwd, name) => codex(cwd, completed("CommandExecution", reading(cwd, `${name}/a.js`)))],
  [
    "a read by an earlier Codex",
    (cwd, name) =>
      codex(cwd, ["event_msg", { type: "exec_command_end", ...reading(join(cwd, "src"), `../${name}/a.js`) }]),
  ],
  [
    "the folder of a command by an earlier Codex",
    (cwd, name) => {
      const input = JSON.stringify({ cmd: "make", workdir: join(cwd, name) });
      return codex(cwd, ["response_item", { type: "function_call", name: "exec_command", arguments: input }]);
    },
  ],
  [
    "the folder of a command by Gemini CLI",
    (cwd, name) => gemini(cwd, geminiCall("run_shell_command", { command: "make", dir_path: name })),
  ],
  [
    "Gemini CLI's read of many files",
    (cwd, name) => gemini(cwd, geminiCall("read_many_files", { include: [`${name}/**`] })),
  ],
  ["a file in a prompt to Gemini CLI", (cwd, name) => geminiChat([geminiPrompt(`Fix @${name}/a.js`)], { cwd })],
])("exclude covers %s", async (_, transcriptOf) => {
  const box = new Sandbox({ exclude: ["~/shop/payroll"] });
  const context = await loadContext(box.env);
  const refusals = ["payroll", "cart"].map((name) => {
    const path = box.write(join(box.home, `${name}.jsonl`), transcriptOf(join(box.home, "shop"), name));
    return admit(context, transcriptFile(path), {}).refusal;
  });
  expect(refusals).toEqual(["excluded", undefined]);
});

test("exclude covers a subagent that Gemini CLI filed under a later id of the session", async () => {
  const box = new Sandbox({ exclude: ["~/shop/payroll"] });
  const context = await loadContext(box.env);
  const [cwd, chats] = ["shop", "chats"].map((name) => join(box.home, name));
  const refusals = ["payroll", "cart"].map((name) => {
    const log = gemini(cwd, geminiCall("read_file", { file_path: `${name}/a.js` }));
    box.write(join(chats, `later-${name}/${name}.jsonl`), log);
    const path = box.write(join(chats, `${name}.jsonl`), gemini(cwd, { ...geminiCall("invoke_agent"), agentId: name }));
    return admit(context, transcriptFile(path), {}).refusal;
  });
  expect(refusals).toEqual(["excluded", undefined]);
});
