import type { Command } from "commander";
import { addCommand, positiveInteger } from "../command.js";

export function addFindCommands(program: Command): void {
  addCommand(program, "search [query...]", "find notes by their words", () => import("../commands/search.js"))
    .option("--limit <n>", "the most results", positiveInteger, 10)
    .option("--batch", 'answer each {"query"} line of standard input with a JSON line');
  addCommand(program, "recall [prompt...]", "show what a prompt would be given", () => import("../commands/recall.js"))
    .option("--explain", "say why, with the notes that were considered")
    .option("--batch", 'answer each {"prompt"} line of standard input with a JSON line');
  addCommand(program, "log", "show what recall injected, and when it kept silent", () => import("../commands/log.js"))
    .option("--limit <n>", "how many of the newest entries", positiveInteger, 20)
    .option("--session <id>", "only this session, by the start of its id");
}
