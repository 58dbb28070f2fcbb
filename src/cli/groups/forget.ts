import type { Command } from "commander";
import { addCommand, examples } from "../command.js";

export function addForgetCommand(program: Command): void {
  addCommand(
    program,
    "forget [note]",
    "remove a note, a session or a project for good",
    () => import("../commands/forget.js"),
  )
    .option("--session <id>", "forget all that came from this session")
    .option("--project <name>", "forget all that is known of this project")
    .option("--dry-run", "show what would go, and change nothing")
    .option("-y, --yes", "do not ask")
    .addHelpText(
      "after",
      examples("forget deploy-on-tuesdays", "forget --session 2b106eb1 --dry-run", "forget --project shop-api --yes"),
    );
}
