import type { Context } from "../config/context.js";
import { hasInterruptedMove } from "../vault/identity.js";
import { hasVault } from "../vault/presence.js";
import type { Edited } from "./edit.js";
import type { FinishedMoves } from "./journalled-moves.js";

/**
 * A command that was interrupted while it moved notes is finished and committed. If there is none, this only checks one
 * file.
 */
export async function finishInterrupted(
  context: Context,
): Promise<(FinishedMoves & Pick<Edited, "commitProblem">) | undefined> {
  if (!hasInterruptedMove(context) || !hasVault(context)) return undefined;
  const { editVault } = await import("./edit.js");
  const { finished, commitProblem } = await editVault(context, (_, moves) => ({ finished: moves }));
  return finished && { ...finished, commitProblem };
}
