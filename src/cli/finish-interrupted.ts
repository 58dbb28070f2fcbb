import type { Context } from "../config/context.js";
import { describeError } from "../core/errors.js";
import { oneLine } from "../core/text.js";
import { finishInterrupted } from "../notes/interrupted.js";
import type { Output } from "./output.js";

/**
 * One of these may be the interrupted command, typed again. It finishes the work itself, and answers as the first would
 * have.
 */
const REPEATABLE = new Set(["mv", "restore"]);

/** This runs before any command. A failure is reported and stops nothing, since the command may only read. */
export async function finishInterruptedCommand(command: string, context: Context, output: Output): Promise<void> {
  if (REPEATABLE.has(command)) return;
  try {
    const finished = await finishInterrupted(context);
    if (!finished) return;
    output.note(`Finished what was interrupted: ${oneLine(finished.subject)}`);
    for (const problem of finished.problems) output.note(problem);
  } catch (error) {
    output.note(`An interrupted move of notes is still unfinished: ${describeError(error)}`);
  }
}
