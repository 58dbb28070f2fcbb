import { existsSync } from "node:fs";
import { maintainArchive } from "../archive/maintenance.js";
import type { Context } from "../config/context.js";
import { type Lock, tryLock } from "../core/lock.js";
import { redateFutureTombstones } from "../forget/future-tombstones.js";
import { finishInterrupted } from "../notes/interrupted.js";
import type { Job } from "../queue/jobs.js";
import { sweepRequest, workerLock } from "../queue/worker-process.js";
import { keepSkillsSingle } from "../setup/plan-skills.js";
import { commitsTo } from "../vault/identity.js";
import { hasVault, isEmptyMountPoint } from "../vault/presence.js";
import { listChanges } from "../vault/uncommitted.js";
import { distilNextPart } from "./distil.js";
import { hasDueJobs } from "./job-order.js";
import { type JobOptions, JobRun } from "./job-run.js";
import { prepareJob } from "./prepare.js";
import { WorkerResources } from "./resources.js";
import { releaseCappedJobs } from "./retry.js";
import { runSnapshotJob } from "./snapshot.js";
import { afterCapture } from "./tasks/after-capture.js";
import { finishForgets } from "./tasks/forget.js";
import { removeLeftovers } from "./tasks/leftovers.js";
import { sweepIfRequested } from "./tasks/sweep.js";
import { syncForSession } from "./tasks/sync.js";
import { runTask } from "./tasks/task.js";

/** A look at every note that is no older than this is not repeated after the jobs. */
const JUST_NOW_MS = 2000;

/** Makes one pass: sweep, index, the jobs, and the tasks after capture. The caller holds the worker's lock. */
async function runPipeline(context: Context, options: JobOptions): Promise<JobRun> {
  const resources = new WorkerResources(context);
  const index = () => runTask(context, "indexing", () => hasVault(context) && resources.index(context, 0));
  try {
    await sweepIfRequested(context, resources.ledger);
    await runTask(context, "updating skills", () => keepSkillsSingle(context));
    await runTask(context, "finishing a move", () => finishInterrupted(context));
    await runTask(context, "redating tombstones", () => redateFutureTombstones(context));
    // A session that has just started is waiting for these two, and model calls can take minutes.
    await index();
    if (!isEmptyMountPoint(context)) await runTask(context, "sync", () => syncForSession({ context }));

    await runTask(context, "releasing jobs", () => releaseCappedJobs(context, resources.ledger));
    const run = await runJobs(context, resources, options);
    if (run.order.seen.size > 0) {
      // Git has said what the jobs wrote, unless nothing was committed.
      if (run.written.size === 0 || run.failures.commitProblems.size > 0) await index();
      else await runTask(context, "indexing", () => resources.index(context, JUST_NOW_MS).update([...run.written]));
    }

    // An empty mount point would look like a vault whose notes were all deleted.
    if (isEmptyMountPoint(context)) return run;
    await afterCapture(context, resources, run);
    await runTask(context, "archive upkeep", () => maintainArchive(context, () => hasNewWork(context, run)));
    return run;
  } finally {
    resources.close();
  }
}

/** Works through the due jobs, one step at a time, and commits what they wrote. */
export async function runJobs(context: Context, resources: WorkerResources, options: JobOptions): Promise<JobRun> {
  const run = new JobRun(context, resources, options);
  removeLeftovers(context.folders);
  await runTask(context, "forgetting", () => finishForgets({ context }));
  for (let job = await run.nextJob(); job; job = await run.nextJob()) {
    const jobContext = run.contextFor(job);
    const progress = await run.failures.attempt(jobContext, job, () => takeStep(run, jobContext, job));
    if (progress === "prepared") run.order.addLast(job);
    else if (progress === "more parts") run.order.addFirst(job);
    else options.onSettled?.(job);
  }
  await run.commitEveryVault();
  run.failures.updateNotice(context.folders);
  return run;
}

/** A job's first step prepares it, without a model. Each later step distils one part of its digest, and commits. */
async function takeStep(run: JobRun, context: Context, job: Job): Promise<"prepared" | "more parts" | "settled"> {
  const { resources, models, failures } = run;
  const { distillation, snapshot } = job;
  models.settle(job);

  if (!distillation && !snapshot) {
    run.recordTriage(job, await prepareJob(context, resources, job));
    return job.distillation ? "prepared" : "settled";
  }
  if (failures.deferIfRouteIsDown(context, job)) return "settled";

  if (snapshot) {
    await runSnapshotJob(context, resources, job, snapshot, () => models.open(context, job));
    failures.recordSuccess(job);
    await run.commit(context);
  } else if (distillation) {
    const isFinished = await distilNextPart(context, resources, job, distillation, () =>
      run.distillerFor(context, job),
    );
    failures.recordSuccess(job);
    await run.commitNotes(context, job, distillation);
    if (!isFinished) return "more parts";
  }
  return "settled";
}

/** A hook that finds the worker running leaves its work behind, and starts nobody. */
function hasNewWork(context: Context, { order, failures }: JobRun): boolean {
  const hasUncommitted = commitsTo(context) && failures.commitProblems.size === 0 && listChanges(context).length > 0;
  return existsSync(sweepRequest(context.folders)) || hasUncommitted || hasDueJobs(context, order.seen);
}

/** Repeats the pipeline until nothing is due. It releases `firstLock`, and gives the problems that keep writes uncommitted. */
export async function runWorker(context: Context, firstLock: Lock, options: JobOptions = {}): Promise<string[]> {
  if (context.settings.unreadable) {
    firstLock.release();
    return [];
  }
  for (let lock: Lock | undefined = firstLock; ; ) {
    const { release } = lock;
    const run = await runPipeline(context, options).finally(release);
    // Looking only after the release closes the gap in which a hook sees the lock held and starts nobody.
    lock = hasNewWork(context, run) ? tryLock(workerLock(context.folders)) : undefined;
    if (!lock) return [...run.failures.commitProblems];
  }
}
