#!/usr/bin/env node
import { existsSync, readFileSync } from "node:fs";
import { Script } from "node:vm";

/* The executable. A hook loads its own small bundle and nothing else, and so do the commands that people wait for. */

/** Filled in by the build. */
declare const QUICK_COMMANDS: string[];

const [, , command = "", event = ""] = process.argv;
const hook = `${__dirname}/hook-${event}.cjs`;

/** Runs a bundle with the bytecode that the build made for it, if that was with this very Node. */
function runCompiled(file: string): void {
  const bytecode = `${file}.${process.version}-${process.platform}-${process.arch}.bytecode`;
  const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
  const source = `(function(require,__filename){${readFileSync(file, "utf8")}\n})`;
  new Script(source, { filename: file, cachedData }).runInThisContext()(require, file);
}

if (QUICK_COMMANDS.includes(command) && !process.argv.includes("--sessions")) {
  require(`${__dirname}/quick.cjs`);
} else if (command !== "hook" || event === "" || event.startsWith("-")) {
  const cli = "./cli.mjs";
  import(cli);
} else if (/^[a-z-]+$/.test(event) && existsSync(hook)) {
  runCompiled(hook);
} else {
  // It still exits 0: a failing hook would get in the user's way.
  console.error(`memento: there is no hook called ${event}. See \`memento hook --help\`.`);
}
