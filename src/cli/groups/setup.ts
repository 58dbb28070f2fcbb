import { type Command, Option } from "commander";
import { addCommand } from "../command.js";

const CONFIG_EXAMPLES = `
Examples:
  memento config                          every setting and its value
  memento config get llm_backend
  memento config set exclude "[~/clients]"
  memento config unset exclude
  memento config explain daily_call_limit`;

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addSetupCommands(program: Command): void {
  addCommand(
    program,
    "install",
    "install or upgrade the program, vault, hooks and skills",
    () => import("../commands/install.js"),
  )
    .option("-y, --yes", "accept every offer that costs nothing and grants no permission")
    .option("--dry-run", "list what would change, and change nothing")
    .option("--from <url>", "set up another machine: fetch the vault from this git repository")
    .option("--agent <name>", "also capture and recall in codex or gemini; it can be repeated", repeated)
    .option("--capture-only", "leave out the hooks that recall notes, and the MCP server")
    .addOption(new Option("--warm", "recall through the running MCP server, which is faster").conflicts("captureOnly"))
    .addOption(
      new Option("--recall", "go back to the default: recall through command hooks").conflicts(["captureOnly", "warm"]),
    )
    .option("--allow-tools", "let Claude Code use the read-only MCP tools without asking")
    .option("--no-allow-tools", "have Claude Code ask before it uses them")
    .addOption(new Option("--plugin", "install only what the plugin lacks").hideHelp())
    .addOption(new Option("--experimental", "changes nothing").hideHelp());
  addCommand(
    program,
    "uninstall",
    "remove what install added; the vault stays",
    () => import("../commands/uninstall.js"),
  )
    .option("-y, --yes", "do not ask")
    .option("--this-login", "remove Memento only from the Claude Code of CLAUDE_CONFIG_DIR")
    .addOption(
      new Option("--agent <name>", "remove Memento only from codex or gemini; it can be repeated")
        .argParser(repeated)
        .conflicts("thisLogin"),
    )
    .option("--dry-run", "list what would be removed, and change nothing");
  addCommand(program, "doctor", "check every link of the chain", () => import("../commands/doctor.js")).option(
    "--fix",
    "mend what is safe to mend",
  );
  addCommand(
    program,
    "status",
    "show the vault, recent captures, the queue, today's spend and what recall did",
    () => import("../commands/status.js"),
  );
  addCommand(
    program,
    "config [action] [key] [value]",
    "get, set and explain settings",
    () => import("../commands/config.js"),
  ).addHelpText("after", CONFIG_EXAMPLES);
  addCommand(
    program,
    "semantic <on|off>",
    "find notes by meaning too, with local models that it downloads",
    () => import("../commands/semantic.js"),
  );
  addCommand(
    program,
    "demo",
    "capture a sample session into a scratch vault, with no model",
    () => import("../commands/demo.js"),
  ).option("--keep", "keep the scratch vault");
}
