import type { Command } from "commander";
import { addCommand } from "../command.js";

export function addProgramCommands(program: Command): void {
  // The command is declared only for the help: the executable sends a hook to its own bundle.
  program
    .command("hook <event> [agent]")
    .summary("handle an agent's hook, with its payload on standard input")
    .description(
      "Handle an agent's hook, with its payload on standard input: session-start, prompt, tool, failure, subagent-start, stop, pre-compact, session-end or concierge. The agent is claude, unless it is named: codex or gemini.",
    );
  addCommand(
    program,
    "mcp",
    "serve the vault over MCP, on standard input and output",
    () => import("../commands/mcp.js"),
  );
}
