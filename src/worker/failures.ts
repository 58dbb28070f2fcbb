import type { Context } from "../config/context.js";
import type { Folders } from "../config/folders.js";
import { errorCode } from "../core/errors.js";
import { DAY_MS, isRecent } from "../core/time.js";
import { type Job, listJobIds, readJob } from "../queue/jobs.js";
import { clearNotice, raiseNotice, resetNotice } from "../queue/notice.js";
import { deferJob } from "./retry.js";

/** After this many model failures in a row the fault is not the jobs', and the rest wait without a call. */
const FAILURES_IN_A_ROW = 3;
/** A job that waits for its route is usually done by the next session of its kind. After this long, the user is told. */
const ROUTE_PATIENCE_MS = 3 * DAY_MS;

const routeKey = (job: Job): string => JSON.stringify(job.via ?? job.route);

/** Keeps account of what fails in one run of jobs, and of what the user is told about it. */
export class Failures {
  readonly commitProblems = new Set<string>();
  /** Failures are counted by route, since one gateway's outage says nothing of another. */
  private readonly modelFailures = new Map<string, unknown[]>();
  private hasMetProblem = false;
  private hasDistilled = false;

  /** Runs one step of a job. If the step throws, the job is kept for a later try. */
  async attempt<T>(context: Context, job: Job, step: () => Promise<T>): Promise<T | "deferred"> {
    const hasWaited = job.awaitsRoute;
    job.awaitsRoute = undefined;
    try {
      return await step();
    } catch (error) {
      this.hasMetProblem ||= errorCode(error) !== "other-route";
      if (errorCode(error) === "model") this.modelFailures.set(routeKey(job), [...this.inARow(job), error]);
      job.awaitsRoute = errorCode(error) === "other-route" || undefined;
      const waitsOn = hasWaited && job.awaitsRoute;
      // A job's id starts with its time.
      const isOverdue = waitsOn && !job.wasAnnounced && !isRecent(Number.parseInt(job.id, 10), ROUTE_PATIENCE_MS);
      if (isOverdue) job.wasAnnounced = true;
      deferJob(context, job, error, !waitsOn);
      if (isOverdue) raiseNotice(context.folders, job.problem ?? "");
      return "deferred";
    }
  }

  /** Answers whether the job was deferred, which uses up none of its tries. */
  deferIfRouteIsDown(context: Context, job: Job): boolean {
    const failures = this.inARow(job);
    if (failures.length < FAILURES_IN_A_ROW) return false;
    deferJob(context, job, failures.at(-1), false);
    return true;
  }

  recordSuccess(job: Job): void {
    this.modelFailures.delete(routeKey(job));
    if (!job.snapshot) this.hasDistilled = true;
  }

  recordCommitProblem(folders: Folders, problem: string): void {
    this.hasMetProblem = true;
    this.commitProblems.add(problem);
    raiseNotice(folders, problem);
  }

  /** A run without a problem takes back the notice, unless a job in the queue still has one. */
  updateNotice(folders: Folders): void {
    if (this.hasMetProblem) return;
    if (!listJobIds(folders).some((id) => readJob(folders, id)?.problem)) clearNotice(folders);
    else if (this.hasDistilled) resetNotice(folders);
  }

  private inARow(job: Job): unknown[] {
    return this.modelFailures.get(routeKey(job)) ?? [];
  }
}
