import { existsSync } from "node:fs";
import { maintainArchive } from "../archive/maintenance.js";
import type { Context } from "../config/context.js";
import { isPaused } from "../config/off-switches.js";
import { removeFile } from "../core/files.js";
import { type Lock, tryLock } from "../core/lock.js";
import { redateFutureTombstones } from "../forget/future-tombstones.js";
import { finishInterrupted } from "../notes/interrupted.js";
import { isDue, listJobIds, readJob } from "../queue/jobs.js";
import { sweepRequest, workerLock } from "../queue/worker-process.js";
import { sweep } from "../triage/sweep.js";
import { commitsTo } from "../vault/identity.js";
import { hasVault, isEmptyMountPoint } from "../vault/presence.js";
import { listChanges } from "../vault/uncommitted.js";
import { JobRunner, type JobRunnerOptions } from "./job-runner.js";
import { WorkerResources } from "./resources.js";
import { releaseCappedJobs } from "./retry.js";
import { afterCapture } from "./tasks/after-capture.js";
import { syncForSession } from "./tasks/sync.js";
import { runTask } from "./tasks/task.js";

async function workOnce(context: Context, options: JobRunnerOptions): Promise<JobRunner> {
  const { folders } = context;
  const resources = new WorkerResources(context);
  try {
    if (existsSync(sweepRequest(folders))) {
      await runTask(context, "sweep", () => sweep(context, resources.ledger));
      removeFile(sweepRequest(folders));
    }
    // First too: a session that has just started is waiting for it, and model calls can take minutes.
    const refresh = (): Promise<void> =>
      runTask(context, "indexing", () => hasVault(context) && resources.index(context, 0));
    await runTask(context, "finishing a move", () => finishInterrupted(context));
    await runTask(context, "forgetting", () => redateFutureTombstones(context));
    await refresh();
    if (!isEmptyMountPoint(context)) await runTask(context, "sync", () => syncForSession({ context }));
    await runTask(context, "releasing jobs", () => releaseCappedJobs(context, resources.ledger));
    const runner = new JobRunner(context, resources, options);
    await runner.run();
    if (runner.seen.size > 0) await refresh();
    // An empty mount point would look like a vault whose notes were all deleted.
    if (isEmptyMountPoint(context)) return runner;
    await afterCapture(context, resources, runner);
    await runTask(context, "archive upkeep", () => maintainArchive(context, () => hasNewWork(context, runner)));
    return runner;
  } finally {
    resources.close();
  }
}

export function hasDueJobs({ folders, settings }: Context, except = new Set<string>()): boolean {
  const isWanted = (id: string): boolean => {
    const job = except.has(id) ? undefined : readJob(folders, id);
    return job !== undefined && isDue(job);
  };
  return !settings.unreadable && !isPaused(folders) && listJobIds(folders).some(isWanted);
}

/** What a hook left for a worker that it found running. */
function hasNewWork(context: Context, { seen, commitProblems }: JobRunner): boolean {
  const hasUncommitted = commitsTo(context) && commitProblems.size === 0 && listChanges(context).length > 0;
  return existsSync(sweepRequest(context.folders)) || hasUncommitted || hasDueJobs(context, seen);
}

/** All that the worker does, until nothing is due. It releases `firstLock`, and gives the problems that keep writes uncommitted. */
export async function runWorker(context: Context, firstLock: Lock, options: JobRunnerOptions = {}): Promise<string[]> {
  if (context.settings.unreadable) {
    firstLock.release();
    return [];
  }
  for (let lock: Lock | undefined = firstLock; ; ) {
    const { release } = lock;
    const runner = await workOnce(context, options).finally(release);
    // Looking only after the release closes the gap in which a hook sees the lock held and starts nobody.
    lock = hasNewWork(context, runner) ? tryLock(workerLock(context.folders)) : undefined;
    if (!lock) return [...runner.commitProblems];
  }
}
