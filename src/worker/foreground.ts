import type { Context } from "../config/context.js";
import { requireReadableSettings } from "../config/unreadable.js";
import { isLocked, type Lock, waitForLock } from "../core/lock.js";
import { hasDueHookJobs } from "../queue/jobs.js";
import { wakeWorker, workerLock } from "../queue/worker-process.js";
import { Drain, type DrainOptions } from "./job-runner.js";
import { Workshop } from "./resources.js";
import { afterCapture } from "./tasks/after-capture.js";

export function waitForWorker({ folders }: Context, onWait: () => void): Promise<Lock> {
  if (isLocked(workerLock(folders))) onWait();
  return waitForLock(workerLock(folders), Infinity);
}

/** Has a command work in the worker's place. Sessions that ended meanwhile go to a worker afterwards. */
export async function inWorkersPlace<T>(
  context: Context,
  onWait: () => void,
  work: (workshop: Workshop) => Promise<T>,
): Promise<T> {
  requireReadableSettings(context.settings);
  const lock = await waitForWorker(context, onWait);
  let workshop: Workshop | undefined;
  try {
    workshop = new Workshop(context);
    return await work(workshop);
  } finally {
    workshop?.close();
    lock.release();
    if (hasDueHookJobs(context.folders)) wakeWorker(context);
  }
}

/** Has a command do its own jobs. */
export function drainInForeground(
  context: Context,
  onWait: () => void,
  begin: (workshop: Workshop) => DrainOptions,
): Promise<Drain> {
  return inWorkersPlace(context, onWait, async (workshop) => {
    const drain = new Drain(context, workshop, begin(workshop));
    await drain.run();
    await afterCapture(context, workshop, drain);
    return drain;
  });
}
