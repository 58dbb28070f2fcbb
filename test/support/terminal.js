import { stripVTControlCharacters } from "node:util";
import { shellWord } from "../../src/core/text.js";
import { findTool, MEMENTO, until } from "./sandbox.js";

export const [ENTER, DOWN, UP, CONTROL_C] = ["\r", "\u001b[B", "\u001b[A", "\u0003"];

/** Runs the command on a pseudo-terminal. Each step is a question, and the keys to press once it shows. */
export async function onTerminal(box, args, steps, { program = MEMENTO, ...options } = {}) {
  const command = [process.execPath, program, ...args].map(shellWord).join(" ");
  const { child, done } = box.start(
    findTool("script"),
    ["-qec", `${findTool("stty")} cols 200 rows 50; ${command}`, "/dev/null"],
    { input: null, ...options },
  );
  let shown = "";
  child.stdout.on("data", (chunk) => {
    shown += chunk;
  });
  for (const [question, keys] of steps) {
    const isAsked = () => question.test(stripVTControlCharacters(shown));
    await until(() => isAsked() || child.exitCode !== null, `${question}`);
    if (!isAsked()) throw new Error(`${question} was not asked:\n${shown}`);
    shown = "";
    child.stdin.write(keys);
  }
  const { code, stdout } = await done;
  return { code, screen: stripVTControlCharacters(stdout).replaceAll("\r", "") };
}
