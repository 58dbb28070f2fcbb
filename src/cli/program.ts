import { Command } from "commander";
import { VERSION } from "../core/package.js";
import { addCaptureCommands } from "./groups/capture.js";
import { addEditCommands } from "./groups/edit.js";
import { addFindCommands } from "./groups/find.js";
import { addProgramCommands } from "./groups/programs.js";
import { addSetupCommands } from "./groups/setup.js";
import { addShareCommands } from "./groups/share.js";
import { addUpkeepCommands } from "./groups/upkeep.js";

const EXAMPLES = `
Examples:
  memento demo                      see a session become notes, in a scratch vault
  memento status                    what was captured, what waits, what it cost
  memento import --days 14          bring in your recent sessions
  memento search redis --since 30d  find notes by their words
  memento review                    go through what is new or in doubt
  memento cat deploy-on-tuesdays    read a note, by name, path or title
  memento new "Deploy on Tuesdays"  write one yourself
  memento ls --dir ~/Documents      any folder of Markdown works

\`memento COMMAND --help\` gives a command's options.`;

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
            .replace(
              /(\. )+$/,
              ". ",
            )}${/unknown option '[^']* /.test(text) ? "Put -- before text that starts with a dash." : "See --help."}\n`,
        ),
    })
    .addHelpText("after", EXAMPLES);
  addSetupCommands(program.commandsGroup("Set up:"));
  addCaptureCommands(program.commandsGroup("Capture:"));
  addFindCommands(program.commandsGroup("Find:"));
  addEditCommands(program.commandsGroup("Edit:"));
  addUpkeepCommands(program.commandsGroup("Keep true:"));
  addShareCommands(program.commandsGroup("Share:"));
  addProgramCommands(program.commandsGroup("For programs:"));
  return program;
}
