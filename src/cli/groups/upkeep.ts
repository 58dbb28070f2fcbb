import type { Command } from "commander";
import { addCommand } from "../command.js";

export function addUpkeepCommands(program: Command): void {
  addCommand(program, "reindex", "build the search index again from the files", () => import("../commands/reindex.js"));
}
