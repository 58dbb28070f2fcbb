import { Command } from "commander";
import { VERSION } from "../core/package.js";
import { addCaptureCommands } from "./groups/capture.js";
import { addFindCommands } from "./groups/find.js";
import { addProgramCommands } from "./groups/programs.js";
import { addSetupCommands } from "./groups/setup.js";
import { addUpkeepCommands } from "./groups/upkeep.js";

const EXAMPLES = `
Examples:
  memento demo                      see a session become notes, in a scratch vault
  memento status                    what was captured, what waits, what it cost
  memento import --days 14          bring in your recent sessions`;

export function buildProgram(): Command {
  const program = new Command("memento")
    .description("Memory for coding agents: sessions become linked Markdown notes in a git vault.")
    .version(VERSION)
    .enablePositionalOptions()
    .option("--json", "print the result as JSON")
    .option("--dir <folder>", "work on this folder instead of the vault")
    .helpCommand(false)
    .configureOutput({
      outputError: (text, write) =>
        write(
          `memento: ${text
            .replace(/^error: /, "")
            .trim()
            .replace(/\.?\n|\.?$/g, ". ")
            .replace(/(\. )+$/, ". ")}See --help.\n`,
        ),
    })
    .addHelpText("after", EXAMPLES);
  addSetupCommands(program.commandsGroup("Set up:"));
  addCaptureCommands(program.commandsGroup("Capture:"));
  addFindCommands(program.commandsGroup("Find:"));
  addUpkeepCommands(program.commandsGroup("Keep true:"));
  addProgramCommands(program.commandsGroup("For programs:"));
  return program;
}
