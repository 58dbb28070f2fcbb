import { randomUUID } from "node:crypto";
import { appendFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Transcript } from "../../test/support/transcript.js";

/**
 * Sends a session's start, prompts, actions and failures through the hooks, with a transcript that grows as a live one
 * does. Gives each text that the model got, with its turn (-1 for the start) and what it came with.
 */
export async function replaySession(hooks, session, { project, scratch }) {
  const transcript = new Transcript({ id: randomUUID(), cwd: project, time: Date.now() });
  const common = { session_id: transcript.id, transcript_path: join(scratch, `${transcript.id}.jsonl`), cwd: project };
  const given = [];
  const fire = async (turn, cause, event, fields) => {
    for (const text of await hooks.fire(event, { ...common, ...fields })) given.push({ turn, cause, text });
  };
  const flush = () => {
    appendFileSync(common.transcript_path, transcript.text);
    transcript.entries = [];
  };
  const checkOut = (branch) => {
    transcript.branch = branch || "main";
    writeFileSync(join(project, ".git/HEAD"), `ref: refs/heads/${transcript.branch}\n`);
  };

  checkOut(session.turns[0].branch);
  await fire(-1, "start", "SessionStart", { source: "startup" });
  for (const [turn, { prompt, branch, actions, reply }] of session.turns.entries()) {
    checkOut(branch);
    await fire(turn, "prompt", "UserPromptSubmit", { prompt });
    transcript.user(prompt);
    flush();
    for (const { tool, file, command, error } of actions) {
      const input = file === undefined ? { command } : { file_path: resolve(project, file) };
      const call = { tool_name: tool, tool_input: input, tool_use_id: randomUUID() };
      await fire(turn, tool, "PreToolUse", call);
      if (error) await fire(turn, "failure", "PostToolUseFailure", { ...call, error });
      else await fire(turn, tool, "PostToolUse", { ...call, tool_response: {} });
      transcript.tool(tool, input, error ?? "", Boolean(error));
      flush();
    }
    if (reply) transcript.assistant(reply);
    flush();
  }
  return given;
}
