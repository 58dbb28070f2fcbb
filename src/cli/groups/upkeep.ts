import { type Command, Option } from "commander";
import { addCommand, examples } from "../command.js";
import { addForgetCommand } from "./forget.js";
import { addInceptionCommand } from "./inception.js";

export function addUpkeepCommands(program: Command): void {
  addCommand(
    program,
    "review [note]",
    "go through new, doubtful and conflicting notes",
    () => import("../commands/review.js"),
  )
    .option("--project <name>", "only this project's notes")
    .option("--list", "list them, and ask nothing")
    .addOption(new Option("--keep", "keep the named note").conflicts(["archive", "keepNew", "list"]))
    .addOption(new Option("--archive", "archive the named note").conflicts(["keepNew", "list"]))
    .addOption(
      new Option("--keep-new", "keep every note that is new, and neither doubtful nor conflicting").conflicts("list"),
    )
    .addHelpText("after", examples("review", "review deploy-on-tuesdays --keep"));
  addInceptionCommand(program);
  addForgetCommand(program);
  addCommand(program, "reindex", "build the search index again from the files", () => import("../commands/reindex.js"));
}
