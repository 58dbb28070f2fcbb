import type { Context } from "../config/context.js";
import { describeError } from "../core/errors.js";
import { hasInterruptedMove } from "../vault/identity.js";
import { hasVault } from "../vault/presence.js";

export interface Finished {
  /** What the command was doing. */
  subject: string;
  problems: string[];
}

/** Finishes and commits a command that was interrupted while it moved notes. Without one, it costs a look at one file. */
export async function finishInterrupted(context: Context): Promise<Finished | undefined> {
  if (!hasInterruptedMove(context) || !hasVault(context)) return undefined;
  const { editVault } = await import("./edit.js");
  const { finished } = await editVault(context, (_, moved) => ({ finished: moved }));
  if (!finished) return undefined;
  const failures = finished.failures.map(({ move, error }) => `${move.from} was not moved: ${describeError(error)}`);
  return { subject: finished.subject, problems: [...failures, ...finished.problems] };
}
