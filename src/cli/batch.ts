import { MementoError } from "../core/errors.js";
import { parseJsonObject } from "../core/files.js";
import type { Output } from "./output.js";

/** A command needs its arguments unless it runs with `--batch`. */
export function requireText(args: string[], what: string): string {
  if (args.length === 0) throw new MementoError("bad-input", `No ${what} was given`, "Give one, or use --batch.");
  return args.join(" ");
}

/**
 * Each JSON line of standard input is answered with one line, as it comes. A bad line gets an `error`, so the two stay
 * in step.
 */
export async function answerLines(field: string, output: Output, answer: (text: string) => unknown): Promise<void> {
  const { createInterface } = await import("node:readline");
  let number = 0;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    number++;
    if (line.trim() === "") continue;
    const text = parseJsonObject(line)?.[field];
    const error = `Line ${number} is not an object with a "${field}".`;
    if (typeof text !== "string") output.fail(error);
    process.stdout.write(`${JSON.stringify(typeof text === "string" ? await answer(text) : { error })}\n`);
  }
}
