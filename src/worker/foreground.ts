import type { Context } from "../config/context.js";
import { requireReadableSettings } from "../config/unreadable.js";
import { isLocked, type Lock, waitForLock } from "../core/lock.js";
import { hasDueHookJobs } from "../queue/jobs.js";
import { wakeWorker, workerLock } from "../queue/worker-process.js";
import type { JobOptions } from "./job-run.js";
import { runJobs } from "./pipeline.js";
import { WorkerResources } from "./resources.js";
import { afterCapture } from "./tasks/after-capture.js";

export function waitForWorker({ folders }: Context, onWait: () => void): Promise<Lock> {
  if (isLocked(workerLock(folders))) onWait();
  return waitForLock(workerLock(folders), Infinity);
}

/** A command works in the worker's place. Sessions that ended meanwhile go to a worker afterwards. */
export async function withWorkerLock<T>(
  context: Context,
  onWait: () => void,
  work: (resources: WorkerResources) => Promise<T>,
): Promise<T> {
  requireReadableSettings(context.settings);
  const lock = await waitForWorker(context, onWait);
  let resources: WorkerResources | undefined;
  try {
    resources = new WorkerResources(context);
    return await work(resources);
  } finally {
    resources?.close();
    lock.release();
    if (hasDueHookJobs(context.folders)) wakeWorker(context);
  }
}

/** A command runs its own jobs. */
export function runJobsInForeground(
  context: Context,
  onWait: () => void,
  begin: (resources: WorkerResources) => JobOptions,
): Promise<{ commitProblems: Set<string> }> {
  return withWorkerLock(context, onWait, async (resources) => {
    const run = await runJobs(context, resources, begin(resources));
    await afterCapture(context, resources, run);
    return { commitProblems: run.failures.commitProblems };
  });
}
