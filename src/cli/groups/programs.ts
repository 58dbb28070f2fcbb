import type { Command } from "commander";

export function addProgramCommands(program: Command): void {
  // Declared for the help alone: the executable sends a hook to its own bundle.
  program
    .command("hook <event>")
    .summary("handle a Claude Code hook, with its payload on standard input")
    .description(
      "Handle a Claude Code hook, with its payload on standard input: session-start, prompt, tool, pre-compact or session-end.",
    );
}
