import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { startMessagesApi } from "./messages-api.js";
import { installPart } from "./outside-parts.js";

export const CLAUDE_CODE_VERSION = "2.1.358";

/** Whether a request is the worker's, rather than a session's. */
export const isDistillation = (body) => body.tools?.some((tool) => tool.name === "StructuredOutput") ?? false;

/** How many tool results a request carries, which is the step that a scripted session has reached. */
export const toolResults = (body) =>
  body.messages
    .flatMap(({ content }) => (Array.isArray(content) ? content : []))
    .filter(({ type }) => type === "tool_result");

/** Puts the real Claude Code CLI on the sandbox's PATH, with a dummy key and a scripted Messages API on loopback. */
export async function useRealClaude(sandbox, script, version = CLAUDE_CODE_VERSION) {
  const binary = join(installPart(`@anthropic-ai/claude-code-${process.platform}-${process.arch}`, version), "claude");
  const api = await startMessagesApi(script);
  onTestFinished(async () => {
    await sandbox.idle();
    api.close();
  });
  symlinkSync(binary, join(sandbox.bin, "claude"));
  sandbox.addTools("sh", "bash", "cat", "env");
  Object.assign(sandbox.env, {
    SHELL: join(sandbox.bin, "bash"),
    CLAUDE_CONFIG_DIR: sandbox.claudeFolder,
    ANTHROPIC_BASE_URL: api.url,
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
  });
  const argsFor = (prompt, args) => ["-p", prompt, "--permission-mode", "acceptEdits", ...args];
  return {
    requests: api.requests,
    start: (prompt, { args = [], ...options } = {}) => sandbox.start(binary, argsFor(prompt, args), options),
    /** Runs a whole session, and waits for the worker that its end starts. */
    async session(prompt, options) {
      const result = await this.start(prompt, options).done;
      await sandbox.idle();
      return result;
    },
  };
}
