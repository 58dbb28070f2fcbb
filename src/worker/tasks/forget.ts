import { MementoError } from "../../core/errors.js";
import { hasUnfinishedForgetting } from "../../forget/progress.js";
import type { TaskContext } from "./task.js";

/** A forget is unfinished if it was killed, came by a plain `git pull`, or found this worker running. */
export async function finishForgets({ context }: Pick<TaskContext, "context">): Promise<void> {
  if (!hasUnfinishedForgetting(context)) return;
  const { applyTombstones } = await import("../../forget/apply.js");
  const [problem] = (await applyTombstones(context)).problems;
  if (problem) throw new MementoError("conflict", problem, "It is tried again at the next capture.");
}
