import type { Context } from "../../config/context.js";
import { hasServerWork } from "../../search/postgres/machine.js";
import { URL_VARIABLE } from "../../search/postgres/problems.js";
import { attempt, type Shift } from "./chore.js";

/** The worker's lock is held meanwhile, and no capture should wait for a large upload. */
const SHIFT_MS = 10_000;

async function upload(context: Context, limitMs?: number): Promise<void> {
  // A missing URL is left to `doctor`.
  if (!context.env[URL_VARIABLE] || !hasServerWork(context)) return;
  const { publish } = await import("../../upkeep/publish.js");
  await publish(context, { until: Date.now() + (limitMs ?? Infinity), withinMs: limitMs && 3 * limitMs });
}

export const updatePostgres = ({ context }: Pick<Shift, "context">): Promise<void> => upload(context, SHIFT_MS);

/** What the chore had no time for, and the vectors that were made since. The worker's lock has been released. */
export const uploadAfterShift = (context: Context): Promise<void> =>
  attempt(context, "updating PostgreSQL", () => upload(context));
