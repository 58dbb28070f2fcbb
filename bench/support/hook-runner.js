import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/** Fills each `${field}` of an `mcp_tool` hook's input from the payload. */
function filled(input, payload) {
  const fieldAt = (path) => path.split(".").reduce((value, key) => value?.[key], payload) ?? "";
  const fill = (text) => text.replace(/\$\{([\w.]+)\}/g, (_, path) => fieldAt(path));
  return Object.fromEntries(Object.entries(input).map(([name, text]) => [name, fill(text)]));
}

/** Fires the hooks that are installed in a home, as Claude Code would in one project. */
export class HookRunner {
  constructor({ home, env }, project) {
    this.home = home;
    this.options = { cwd: project, env: { ...env, CLAUDE_PROJECT_DIR: project } };
    this.hooks = readJson(join(home, ".claude/settings.json")).hooks;
  }

  /** Gives the texts that the event's hooks add to the model's context. */
  async fire(event, fields) {
    const payload = { hook_event_name: event, ...fields };
    const matches = ({ matcher }) => !matcher || new RegExp(`^(?:${matcher})$`).test(payload.tool_name);
    const texts = [];
    for (const handler of (this.hooks[event] ?? []).filter(matches).flatMap((group) => group.hooks)) {
      const output = handler.type === "mcp_tool" ? await this.callTool(handler, payload) : this.run(handler, payload);
      const text = output && JSON.parse(output).hookSpecificOutput?.additionalContext;
      if (text) texts.push(text);
    }
    return texts;
  }

  run({ command }, payload) {
    const input = JSON.stringify(payload);
    const { status, stdout, stderr } = spawnSync("sh", ["-c", command], { ...this.options, input, encoding: "utf8" });
    if (status !== 0) throw new Error(`${command} exited with ${status}: ${stderr}`);
    return stdout;
  }

  async callTool({ server, tool, input }, payload) {
    if (!this.client) {
      const { command, args } = readJson(join(this.home, ".claude.json")).mcpServers[server];
      this.client = new Client({ name: "benchmark", version: "1" });
      await this.client.connect(new StdioClientTransport({ command, args, ...this.options }));
    }
    return (await this.client.callTool({ name: tool, arguments: filled(input, payload) })).content[0].text;
  }

  close() {
    return this.client?.close();
  }
}
