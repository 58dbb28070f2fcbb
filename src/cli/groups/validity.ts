import type { Command } from "commander";
import { addCommand, examples } from "../command.js";

export function addValidityCommands(program: Command): void {
  addCommand(
    program,
    "verify",
    "check notes against the code that they describe",
    () => import("../commands/verify.js"),
  )
    .option("--project [name]", "only this project, by name or folder (default: the current folder's)")
    .option("--dry-run", "say what is doubtful, and change nothing")
    .addHelpText("after", examples("verify", "verify --project", "verify --project shop-api --dry-run"));
}
