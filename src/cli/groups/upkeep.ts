import type { Command } from "commander";
import { addCommand } from "../command.js";
import { addForgetCommand } from "./forget.js";
import { addInceptionCommand } from "./inception.js";

export function addUpkeepCommands(program: Command): void {
  addInceptionCommand(program);
  addForgetCommand(program);
  addCommand(program, "reindex", "build the search index again from the files", () => import("../commands/reindex.js"));
}
