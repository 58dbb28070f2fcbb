import { constants, getPriority, setPriority } from "node:os";
import type { Context } from "../config/context.js";
import { problemText } from "../core/problem-text.js";
import { logActivity } from "../queue/activity-log.js";
import { embedInBackground } from "../semantic/keep-embedded.js";
import { type Neighbours, openNeighbours } from "../semantic/neighbours.js";

const logSemanticFailure = ({ folders }: Context, error: unknown): void =>
  logActivity(folders, "semantic search failed", { problem: problemText(error) });

export const neighboursFor = (context: Context): Neighbours | undefined =>
  openNeighbours(context, (error) => logSemanticFailure(context, error));

const stepBack = (): void => setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

/**
 * Embedding comes after the worker's lock is released: a large vault takes minutes, and no capture should wait for
 * that.
 */
export async function embedAfterJobs(context: Context): Promise<void> {
  if (!context.settings.semantic_search) return;
  await embedInBackground(context, stepBack).catch((error) => logSemanticFailure(context, error));
}
