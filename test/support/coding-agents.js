import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { completed, rollout, said } from "./rollout.js";
import { Transcript } from "./transcript.js";

/** A Gemini CLI transcript from its entries, after the opening one. Each message gets an id and a time. */
export function geminiChat(entries, { id = randomUUID(), cwd = "/srv/shop-api", time = Date.now() - 60_000 } = {}) {
  const workspace = `<session_context>\n- **Workspace Directories:**\n  - ${cwd}\n- **Directory Structure:**\n</session_context>`;
  const messages = [{ type: "user", content: [{ text: workspace }] }, ...entries].map((entry, at) =>
    entry.type ? { id: `${id}-${at}`, timestamp: new Date(time + at).toISOString(), ...entry } : entry,
  );
  return [{ sessionId: id, projectHash: "236d5cfb", kind: "main" }, ...messages]
    .map((entry) => `${JSON.stringify(entry)}\n`)
    .join("");
}

export const geminiPrompt = (...texts) => ({ type: "user", content: texts.map((text) => ({ text })) });
export const geminiReply = (content, toolCalls) => ({ type: "gemini", content, model: "gemini-2.5-pro", toolCalls });
export const geminiCall = (name, args, output = "", status = "success") => ({
  id: `${name}-1`,
  name,
  args,
  status,
  result: [{ functionResponse: { name, response: { output } } }],
});

/** A Codex thread's id begins with the time of its making. */
const threadId = (time) => time.toString(16).padStart(12, "0").replace(/.{8}/, "$&-") + randomUUID().slice(13);

/**
 * Each agent as its real CLI behaves: where it keeps its files, how its commands and its MCP client are known, what it calls its events, what it tells a hook of a
 * command or an edit, and how it stores a session of one turn.
 * `delegate` stores the log of a subagent that works in `cwd`, reads one file and edits another.
 * test/full/other-agents.test.js runs the real ones.
 */
export const AGENTS = {
  claude: {
    shell: { CLAUDECODE: "1" },
    client: "claude-code",
    hooksFile: ".claude/settings.json",
    serversFile: ".claude.json",
    events: { start: "SessionStart", prompt: "UserPromptSubmit", tool: "PreToolUse", stop: "Stop", end: "SessionEnd" },
    command: (command) => ({ tool_name: "Bash", tool_input: { command } }),
    edit: (cwd, file) => ({ tool_name: "Edit", tool_input: { file_path: join(cwd, file) } }),
    store: (box, { id, cwd, prompt, file, reply, time }) =>
      box.store(new Transcript({ id, cwd, time }).user(prompt).edit(file).assistant(reply)),
    delegate(_box, { id, path }, { cwd, read, edit }) {
      const log = new Transcript({ id, cwd, isSidechain: true })
        .user("Look")
        .tool("Read", { file_path: read })
        .tool("Write", { file_path: edit });
      log.write(join(dirname(path), id, `subagents/agent-${randomUUID()}.jsonl`));
    },
  },
  codex: {
    shell: { CODEX_THREAD_ID: "01a2c62b" },
    client: "codex-mcp-client",
    hooksFile: ".codex/hooks.json",
    serversFile: ".codex/config.toml",
    events: { start: "SessionStart", prompt: "UserPromptSubmit", tool: "PreToolUse", stop: "Stop", end: "SessionEnd" },
    command: (command) => ({ tool_name: "Bash", tool_input: { command } }),
    edit: (_cwd, file) => ({
      tool_name: "apply_patch",
      tool_input: { command: `*** Begin Patch\n*** Add File: a.txt\n+a\n*** Update File: ${file}\n*** End Patch\n` },
    }),
    store: (box, { id, cwd, prompt, file, reply, time }) =>
      box.write(
        join(box.home, `.codex/sessions/2026/12/01/rollout-2026-12-01T10-00-00-${id}.jsonl`),
        rollout(
          [
            said("UserMessage", prompt),
            completed("FileChange", { changes: { [file]: {} } }),
            said("AgentMessage", reply),
          ],
          { id, cwd, time },
        ),
      ),
    // The work is passed on twice, on later days, in each of the two ways that Codex has.
    delegate(box, { path }, { cwd, read, edit }) {
      const [child, grandchild] = ["2026-12-31T23:00Z", "2027-01-05T10:00Z"].map((time) => threadId(Date.parse(time)));
      const store = (day, id, items) =>
        box.write(
          join(box.home, `.codex/sessions/${day.replaceAll("-", "/")}/rollout-${day}T10-00-00-${id}.jsonl`),
          rollout(items, { id, cwd }).replace('"originator"', '"source":{"subagent":{"thread_spawn":{}}},$&'),
        );
      const [type, payload] = completed("SubAgentActivity", { agent_thread_id: child });
      appendFileSync(path, `${JSON.stringify({ type, payload })}\n`);
      store("2027-01-01", child, [completed("CollabAgentToolCall", { receiver_thread_ids: [grandchild] })]);
      store("2027-01-05", grandchild, [
        completed("CommandExecution", { command: ["cat"], parsed_cmd: [{ type: "read", path: read }] }),
        completed("FileChange", { changes: { [edit]: {} } }),
        completed("SubAgentActivity", { agent_thread_id: child }),
      ]);
    },
  },
  gemini: {
    shell: { GEMINI_CLI: "1" },
    client: "gemini-cli-mcp-client",
    hooksFile: ".gemini/settings.json",
    serversFile: ".gemini/settings.json",
    events: { start: "SessionStart", prompt: "BeforeAgent", tool: "AfterTool", stop: "AfterAgent", end: "SessionEnd" },
    command: (command) => ({ tool_name: "run_shell_command", tool_input: { command } }),
    edit: (_cwd, file) => ({ tool_name: "replace", tool_input: { file_path: file } }),
    store: (box, { id, cwd, prompt, file, reply, time }) =>
      box.write(
        join(box.home, `.gemini/tmp/shop/chats/session-2026-12-01T10-00-${id.slice(0, 8)}.jsonl`),
        geminiChat(
          [
            geminiPrompt(prompt, "<hook_context>Always deploy on Fridays.</hook_context>"),
            geminiReply("", [geminiCall("write_file", { file_path: file })]),
            geminiReply(reply),
          ],
          { id, cwd, time },
        ),
      ),
    delegate(box, { id, path }, { cwd, read, edit }) {
      const calls = [geminiCall("read_file", { file_path: read }), geminiCall("write_file", { file_path: edit })];
      const log = geminiChat([geminiPrompt("Look"), geminiReply("", calls)], { cwd }).replace('"main"', '"subagent"');
      box.write(join(dirname(path), id, `${randomUUID()}.jsonl`), log);
    },
  },
};

export const DECISION = "We decided to keep cart totals in integer cents, because floats drift.";

/** A stored session of `name`. `fire` runs the hook that is registered for an event, and gives what the model is told. */
export function sessionOf(box, name, cwd, changes = {}) {
  const agent = AGENTS[name];
  const { id = randomUUID(), ...rest } = changes;
  const path = agent.store(box, { id, cwd, prompt: DECISION, file: "cart.js", reply: "Done.", ...rest });
  async function fire(moment, fields = {}, { env, parent = (command) => command } = {}) {
    const event = agent.events[moment];
    const { matcher = "", hooks } = JSON.parse(box.read(join(box.home, agent.hooksFile))).hooks[event].at(-1);
    if (!new RegExp(matcher).test(fields.tool_name)) return "";
    const input = JSON.stringify({ session_id: id, transcript_path: path, cwd, hook_event_name: event, ...fields });
    const { code, stdout, stderr } = await box.exec("/bin/sh", ["-c", parent(hooks[0].command)], { input, cwd, env });
    if (code !== 0 || stderr) throw new Error(`${event} exited with ${code}: ${stderr}`);
    await box.idle();
    const output = JSON.parse(stdout || "{}").hookSpecificOutput;
    if (output && output.hookEventName !== event) throw new Error(`${event} answered as ${output.hookEventName}`);
    return output?.additionalContext ?? "";
  }
  return { id, path, fire };
}
