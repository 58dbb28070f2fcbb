import type { Command } from "commander";
import { addCommand, examples, positiveInteger } from "../command.js";

export function addInceptionCommand(program: Command): void {
  addCommand(program, "inception", "find patterns across notes", () => import("../commands/inception.js"))
    .option("--dry-run", "show the clusters, and call no model")
    .option("--show-prompt", "print what the model would be sent, and call none")
    .option("--limit <n>", "ask about this many clusters, instead of inception_max_clusters", positiveInteger)
    .option("--redo", "ask again where the model saw no pattern, or its pattern was deleted")
    .addHelpText("after", examples("inception --dry-run", "inception --limit 3"));
}
