import type { Context } from "../../config/context.js";
import { URL_VARIABLE } from "../../config/database-url.js";
import { loadSettings } from "../../config/settings-cache.js";
import { hasServerWork } from "../../postgres/machine.js";
import { runTask, type TaskContext } from "./task.js";

/** The worker's lock is held meanwhile, and no capture should wait for a large upload. */
const TASK_LIMIT_MS = 10_000;

async function upload(started: Context, limitMs?: number): Promise<void> {
  // A missing URL is left to `status` and `doctor`.
  if (!started.env[URL_VARIABLE]) return;
  // A run can take minutes, in which the user may have stopped sharing.
  const context = { ...started, settings: await loadSettings(started.folders) };
  if (context.settings.unreadable || !hasServerWork(context)) return;
  const { publish } = await import("../../postgres/publish.js");
  await publish(context, { until: Date.now() + (limitMs ?? Infinity), withinMs: limitMs && 3 * limitMs });
}

export const updatePostgres = ({ context }: Pick<TaskContext, "context">): Promise<void> =>
  upload(context, TASK_LIMIT_MS);

/** What the task had no time for, and the vectors that were made since. The worker's lock has been released. */
export const uploadAfterJobs = (context: Context): Promise<void> =>
  runTask(context, "updating PostgreSQL", () => upload(context));
