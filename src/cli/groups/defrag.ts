import type { Command } from "commander";
import { addCommand, examples } from "../command.js";

export function addDefragCommands(program: Command): void {
  addCommand(
    program,
    "defrag [notes...]",
    "list stale notes, and archive them once you agree",
    () => import("../commands/defrag.js"),
  )
    .option("--yes", "archive without asking")
    .option("--dry-run", "only list them")
    .option("--explain", "also list the stale notes that are protected, and by what")
    .addHelpText("after", examples("defrag", "defrag --yes", "defrag round-totals-once --yes"));
}
