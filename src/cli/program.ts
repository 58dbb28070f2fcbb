import { Command } from "commander";
import { VERSION } from "../core/package.js";
import { oneLine } from "../core/text.js";
import { addCaptureCommands } from "./groups/capture.js";
import { addEditCommands } from "./groups/edit.js";
import { addFindCommands } from "./groups/find.js";
import { addProgramCommands } from "./groups/programs.js";
import { addSetupCommands } from "./groups/setup.js";
import { addShareCommands } from "./groups/share.js";
import { addUpkeepCommands } from "./groups/upkeep.js";

/** The help lists these first, and the rest by group. */
const EVERYDAY = ["status", "timeline", "search", "cat", "why", "open", "review", "feedback"];

const EXAMPLES = `
Examples:
  memento timeline --since yesterday  what you did, for a stand-up
  memento search redis --since 30d    find notes by their words
  memento cat deploy-on-tuesdays      read a note, by name, path or title
  memento import --days 14            bring in your recent sessions
  memento ls --dir ~/Documents        any folder of Markdown works

\`memento COMMAND --help\` gives a command's options.`;

/** Commander prints groups and their commands in the order of this list. */
function putEverydayFirst(program: Command): void {
  const commands = program.commands as Command[];
  const everyday = EVERYDAY.flatMap((name) => commands.find((command) => command.name() === name) ?? []);
  const others = commands.filter((command) => !everyday.includes(command));
  commands.splice(0, commands.length, ...everyday.map((command) => command.helpGroup("Every day:")), ...others);
}

/** Commander's message becomes one line like our own errors, with the next step at its end. */
function usageError(text: string): string {
  const [, problem = text, guess] = /^error: (.*?)\.?(?:\n\((Did you mean .*)\))?\s*$/s.exec(text) ?? [];
  const isText = /unknown option '[^']* /.test(text);
  return `memento: ${oneLine(problem)}. ${isText ? "Put -- before text that starts with a dash." : (guess ?? "See --help.")}\n`;
}

export function buildProgram(): Command {
  const program = new Command("memento")
    .description("Memory for coding agents: sessions become linked Markdown notes in a git vault.")
    .version(VERSION)
    .enablePositionalOptions()
    .option("--json", "print the result as JSON")
    .option("--dir <folder>", "work on this folder instead of the vault")
    .helpCommand(false)
    // Every command has options, and saying so each time leaves no room for what it does.
    .configureHelp({
      subcommandTerm: (command) =>
        `${command.name()} ${command.usage().replace(/\[options\] ?| \[\w+\.\.\.\]/g, "")}`.trim(),
    })
    .configureOutput({ outputError: (text, write) => write(usageError(text)) })
    .addHelpText("after", EXAMPLES);
  addSetupCommands(program.commandsGroup("Set up:"));
  addCaptureCommands(program.commandsGroup("Capture:"));
  addFindCommands(program.commandsGroup("Find:"));
  addEditCommands(program.commandsGroup("Edit:"));
  addUpkeepCommands(program.commandsGroup("Keep true:"));
  addShareCommands(program.commandsGroup("Share:"));
  addProgramCommands(program.commandsGroup("For programs:"));
  putEverydayFirst(program);
  return program;
}
