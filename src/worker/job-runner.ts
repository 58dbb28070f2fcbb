import { type Distiller, distillerOf } from "../agents/distiller.js";
import type { Context } from "../config/context.js";
import { expandPath } from "../config/folders.js";
import { isPaused } from "../config/off-switches.js";
import { loadSettings } from "../config/settings-cache.js";
import { errorCode } from "../core/errors.js";
import { DAY_MS, isRecent, steadyNow } from "../core/time.js";
import { removeStrayCodexHomes } from "../llm/codex-home.js";
import { importCapReached } from "../llm/daily-cap.js";
import { endOrphanGroups } from "../processes/orphan-groups.js";
import { isDue, type Job, listJobIds, readJob, removeStrayDigests } from "../queue/jobs.js";
import { clearNotice, raiseNotice, resetNotice } from "../queue/notice.js";
import { commitPending } from "../vault/commit.js";
import type { Project } from "../vault/project.js";
import { distilNextPart } from "./distil.js";
import { JobModels } from "./job-models.js";
import { prepareJob, type Triage } from "./prepare.js";
import type { WorkerResources } from "./resources.js";
import { deferJob } from "./retry.js";
import { runSnapshotJob } from "./snapshot.js";
import { finishForgets } from "./tasks/forget.js";
import { runTask } from "./tasks/task.js";

/** After this many model failures in a row the fault is not the jobs', and the rest wait without a call. */
const FAILURES_IN_A_ROW = 3;
/** A job that waits for its route is usually done by the next session of its kind. After this long, the user is told. */
const ROUTE_PATIENCE_MS = 3 * DAY_MS;
const LOOK_EVERY_MS = 500;
const IMPORT_COMMIT_EVERY_MS = 10_000;

export interface JobRunnerOptions {
  /** Work on these jobs alone. */
  only?: (job: Job) => boolean;
  /** For a worker that a hook started, whose environment is that of one session. */
  keepToRoute?: boolean;
  onTriaged?(job: Job, triage: Triage): void;
  /** The job is finished, or has met a problem and waits. */
  onSettled?(job: Job): void;
}

/** Works through the due jobs, one model call at a time. The caller holds the worker's lock. */
export class JobRunner {
  /** Every job that this run has looked at. */
  readonly seen = new Set<string>();
  /** The projects of the sessions that it worked on, by their folders. */
  readonly projects = new Map<string, Project>();
  readonly notes = new Set<string>();
  readonly commitProblems = new Set<string>();
  private readonly unprepared: Job[] = [];
  private readonly prepared: Job[] = [];
  private readonly vaults = new Map<string, Context>();
  private readonly models: JobModels;
  /** They are counted by route, since one gateway's outage says nothing of another. */
  private readonly failuresInARow = new Map<string, unknown[]>();
  private hasMetProblem = false;
  private hasDistilled = false;
  private lookedAt = -Infinity;
  private committedAt = steadyNow();

  constructor(
    private context: Context,
    private readonly resources: WorkerResources,
    private readonly options: JobRunnerOptions = {},
  ) {
    this.vaults.set(context.vault, context);
    this.models = new JobModels(context, !options.keepToRoute);
  }

  async run(): Promise<void> {
    endOrphanGroups(this.context.folders);
    removeStrayCodexHomes(this.context.folders);
    removeStrayDigests(this.context.folders);
    await runTask(this.context, "forgetting", () => finishForgets({ context: this.context }));
    for (let job = await this.next(); job; job = await this.next()) await this.step(job);
    for (const context of this.vaults.values()) await this.commit(context);
    if (this.hasMetProblem) return;
    const isTroubled = (id: string): boolean => Boolean(readJob(this.context.folders, id)?.problem);
    if (!listJobIds(this.context.folders).some(isTroubled)) clearNotice(this.context.folders);
    else if (this.hasDistilled) resetNotice(this.context.folders);
  }

  /** Lines and digests come before any model call, and sessions that just ended before the imported past. */
  private async next(): Promise<Job | undefined> {
    const { folders } = this.context;
    if (isPaused(folders)) return undefined;
    if (this.unprepared.length + this.prepared.length === 0 || steadyNow() - this.lookedAt > LOOK_EVERY_MS) {
      this.lookedAt = steadyNow();
      await this.reloadSettings();
      for (const id of listJobIds(folders).filter((known) => !this.seen.has(known))) {
        this.seen.add(id);
        const job = readJob(folders, id);
        if (job && (isDue(job) || job.awaitsRoute) && (this.options.only?.(job) ?? true))
          (job.distillation || job.snapshot ? this.prepared : this.unprepared).push(job);
      }
    }
    if (this.context.settings.unreadable) return undefined;
    if (this.unprepared.length > 0) return this.unprepared.shift();
    // Jobs that fail time and again go last, or they would stop the others from being tried.
    const rankOf = (job: Job): number =>
      job.attempts > 1 ? 3 : job.trigger === "import" ? 2 : this.models.isOwnRoute(job) ? 0 : 1;
    const first = [0, 1, 2].map((rank) => this.prepared.findIndex((job) => rankOf(job) === rank)).find((at) => at >= 0);
    return this.prepared.splice(first ?? 0, 1)[0];
  }

  private async reloadSettings(): Promise<void> {
    if (this.options.only) return;
    const settings = await loadSettings(this.context.folders);
    if (JSON.stringify(settings) === JSON.stringify(this.context.settings)) return;
    this.context = { ...this.context, settings };
    this.models.close();
  }

  private async step(job: Job): Promise<void> {
    if (job.awaitsVault) {
      const vault = expandPath(this.context.settings.vault_path, this.context.folders.home);
      Object.assign(job, { vault, ownVault: vault, awaitsVault: undefined });
    }
    const context = { ...this.context, vault: job.vault, ownVault: job.ownVault };
    this.vaults.set(job.vault, context);
    const work = job.distillation;
    const route = (): string => JSON.stringify(job.via ?? job.route);
    const failures = (): unknown[] => this.failuresInARow.get(route()) ?? [];
    const hasWaited = job.awaitsRoute;
    job.awaitsRoute = undefined;
    try {
      this.models.settle(job);
      if (!work && !job.snapshot) {
        const triage = await prepareJob(context, this.resources, job);
        this.options.onTriaged?.(job, triage);
        if (!triage.refusal && job.vault === this.context.vault) this.projects.set(triage.project.root, triage.project);
        if (job.distillation) return void this.prepared.push(job);
      } else if (failures().length >= FAILURES_IN_A_ROW) {
        deferJob(context, job, failures().at(-1), false);
      } else if (job.snapshot) {
        await runSnapshotJob(context, this.resources, job, job.snapshot, () => this.models.open(context, job));
        this.failuresInARow.delete(route());
        await this.commit(context);
      } else if (work) {
        const isFinished = await distilNextPart(context, this.resources, job, work, () =>
          this.distillerFor(context, job),
        );
        this.failuresInARow.delete(route());
        if (job.vault === this.context.vault) for (const path of work.notes) this.notes.add(path);
        this.hasDistilled = true;
        const isTimeToCommit = job.trigger !== "import" || steadyNow() - this.committedAt > IMPORT_COMMIT_EVERY_MS;
        if (work.notes.length + (work.confirmed?.length ?? 0) > 0 && isTimeToCommit) await this.commit(context);
        if (!isFinished) return void this.prepared.unshift(job);
      }
    } catch (error) {
      this.hasMetProblem ||= errorCode(error) !== "other-route";
      if (errorCode(error) === "model") this.failuresInARow.set(route(), [...failures(), error]);
      job.awaitsRoute = errorCode(error) === "other-route" || undefined;
      const waitsOn = hasWaited && job.awaitsRoute;
      // A job's id starts with its time.
      const isOverdue = waitsOn && !job.wasAnnounced && !isRecent(Number.parseInt(job.id, 10), ROUTE_PATIENCE_MS);
      if (isOverdue) job.wasAnnounced = true;
      deferJob(context, job, error, !waitsOn);
      if (isOverdue) raiseNotice(context.folders, job.problem ?? "");
    }
    this.options.onSettled?.(job);
  }

  private async distillerFor(context: Context, job: Job): Promise<Distiller> {
    const { ledger } = this.resources;
    const model = await this.models.open(context, job);
    const cap = model && job.trigger === "import" && importCapReached(ledger, context.settings);
    if (cap) throw cap;
    return distillerOf(context, ledger, model);
  }

  private async commit(context: Context): Promise<void> {
    const { problem } = await commitPending(context);
    this.committedAt = steadyNow();
    if (!problem) return;
    this.hasMetProblem = true;
    this.commitProblems.add(problem);
    raiseNotice(context.folders, problem);
  }
}
