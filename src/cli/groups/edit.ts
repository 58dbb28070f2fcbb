import { type Command, InvalidArgumentError } from "commander";
import { addCommand, examples, repeated } from "../command.js";

function sha256(typed: string): string {
  if (!/^[\da-f]{64}$/i.test(typed)) throw new InvalidArgumentError("Give the hash from `memento cat NOTE --json`.");
  return typed.toLowerCase();
}

/** Text such as `- [ ] call back` opens with a dash and is no option; a mistyped `--haeding` is still refused. */
function takingDashedText(command: Command): Command {
  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (argv) => {
    const { operands, unknown } = parseOptions(argv);
    const hasOption = unknown.some((word) => /^--?(?:[a-z][\w-]*)?(?:=|$)/i.test(word));
    return hasOption ? { operands, unknown } : { operands: [...operands, ...unknown], unknown: [] };
  };
  return command;
}

export function addEditCommands(program: Command): void {
  takingDashedText(addCommand(program, "new <title>", "write a new note", () => import("../commands/new.js")))
    .option("--tag <tag>", "give it this tag; repeat it for several", repeated)
    .option("--stdin", "read its text from standard input")
    .option("--folder <folder>", "put it in this folder of the vault")
    .option("--duplicate", "write it though a note has that title")
    .addHelpText("after", examples('new "Deploy on Tuesdays" --tag release --stdin < reasons.md'));
  takingDashedText(
    addCommand(program, "append <note> [text]", "add text to a note", () => import("../commands/append.js")),
  )
    .option("--heading <heading>", "add it to this section, which is made if need be")
    .option("--stdin", "read the text from standard input")
    .addHelpText("after", examples('append deploy-on-tuesdays "- not in December" --heading Exceptions'));
  addCommand(program, "write <note>", "replace a note's text", () => import("../commands/write.js"))
    .requiredOption("--stdin", "read the text from standard input; without frontmatter, it replaces the body")
    .option("--if-match <hash>", "only if the note still has this hash, from `cat --json`", sha256)
    .addHelpText(
      "after",
      examples("cat deploy-on-tuesdays | sed s/Tuesday/Monday/ | memento write deploy-on-tuesdays --stdin"),
    );
  addCommand(
    program,
    "mv <note> <to>",
    "rename or move a note, and rewrite the links to it",
    () => import("../commands/mv.js"),
  ).addHelpText("after", examples("mv deploy-on-tuesdays deploy-on-mondays", "mv deploy-on-mondays archive/"));
  addCommand(program, "trash <note>", "move a note to the trash", () => import("../commands/trash.js"));
  addCommand(
    program,
    "restore [note]",
    "bring a note back from the trash or the archive, or list the trash",
    () => import("../commands/restore.js"),
  ).option("--archived", "look only in the archive, or list it");
}
