import type { Context } from "../config/context.js";
import { describeError } from "../core/errors.js";
import { oneLine } from "../core/text.js";
import { finishInterrupted } from "../notes/interrupted.js";
import type { Output } from "./output.js";

/** These may be the interrupted command, typed again. They finish it themselves, and answer as it would have. */
const REPEATABLE = new Set(["mv", "restore"]);

/** Before any command. A failure is told and stops nothing, since the command may only read. */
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
