#!/usr/bin/env node
import { existsSync } from "node:fs";
import { runCompiled } from "./bytecode.js";

/*
 * This is the executable. A hook loads its own small bundle and nothing else, and so do the commands that people wait
 * for.
 */

/** The build fills in this list. */
declare const QUICK_COMMANDS: string[];

const [, , command = "", event = ""] = process.argv;
const hook = `${__dirname}/hook-${event}.cjs`;

if (QUICK_COMMANDS.includes(command) && !process.argv.includes("--sessions")) {
  runCompiled(`${__dirname}/quick.cjs`, require);
} else if (command !== "hook" || event === "" || event.startsWith("-")) {
  runCompiled(`${__dirname}/cli.cjs`, require);
} else if (/^[a-z-]+$/.test(event) && existsSync(hook)) {
  runCompiled(hook, require);
} else {
  // The process still exits 0: a failing hook would get in the user's way.
  console.error(`memento: there is no hook called ${event}. See \`memento hook --help\`.`);
}
