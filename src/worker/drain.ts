import { type Distiller, openDistiller } from "../agents/distiller.js";
import type { Context } from "../config/context.js";
import { isPaused } from "../config/off-switches.js";
import { loadSettings } from "../config/snapshot.js";
import { errorCode } from "../core/errors.js";
import { requireRoute } from "../llm/backend.js";
import { endStrayModels } from "../llm/stray-models.js";
import { isDue, type Job, listJobIds, readJob, removeStrayDigests } from "../queue/jobs.js";
import { clearNotice, raiseNotice, rearmNotice } from "../queue/notice.js";
import { commitPending } from "../vault/commit.js";
import type { Project } from "../vault/project.js";
import { attempt } from "./chores/chore.js";
import { finishForgets } from "./chores/forget.js";
import { distilNextPart } from "./distil.js";
import { keepStatements } from "./keep-statements.js";
import { prepare, type Triage } from "./prepare.js";
import { setBack } from "./setback.js";
import type { Workshop } from "./workshop.js";

/** After this many model failures in a row the fault is not the jobs', and the rest wait without a call. */
const FAILURES_IN_A_ROW = 3;
const LOOK_EVERY_MS = 500;
const IMPORT_COMMIT_EVERY_MS = 10_000;

export interface DrainOptions {
  /** Work on these jobs alone. */
  only?: (job: Job) => boolean;
  /** For a worker that a hook started, whose environment is that of one session. */
  keepToRoute?: boolean;
  onTriaged?(job: Job, triage: Triage): void;
  /** The job is finished, or has met a problem and waits. */
  onSettled?(job: Job): void;
}

/** Works through the due jobs, one model call at a time. The caller holds the worker's lock. */
export class Drain {
  /** Every job that this run has looked at. */
  readonly seen = new Set<string>();
  /** The projects of the sessions that it worked on, by their folders. */
  readonly projects = new Map<string, Project>();
  readonly notes = new Set<string>();
  readonly commitProblems = new Set<string>();
  private readonly unprepared: Job[] = [];
  private readonly prepared: Job[] = [];
  private readonly vaults = new Map<string, Context>();
  private readonly distillers = new Map<string, Promise<Distiller>>();
  private failuresInARow: unknown[] = [];
  private hasMetProblem = false;
  private hasDistilled = false;
  private lookedAt = 0;
  private committedAt = Date.now();

  constructor(
    private context: Context,
    private readonly workshop: Workshop,
    private readonly options: DrainOptions = {},
  ) {
    this.vaults.set(context.vault, context);
  }

  async run(): Promise<void> {
    endStrayModels(this.context.folders);
    removeStrayDigests(this.context.folders);
    await attempt(this.context, "forgetting", () => finishForgets({ context: this.context }));
    for (let job = await this.next(); job; job = await this.next()) await this.step(job);
    for (const context of this.vaults.values()) await this.commit(context);
    if (this.hasMetProblem) return;
    const isTroubled = (id: string): boolean => Boolean(readJob(this.context.folders, id)?.problem);
    if (!listJobIds(this.context.folders).some(isTroubled)) clearNotice(this.context.folders);
    else if (this.hasDistilled) rearmNotice(this.context.folders);
  }

  /** Lines and digests come before any model call, and sessions that just ended before the imported past. */
  private async next(): Promise<Job | undefined> {
    const { folders } = this.context;
    if (isPaused(folders)) return undefined;
    if (this.unprepared.length + this.prepared.length === 0 || Date.now() - this.lookedAt > LOOK_EVERY_MS) {
      this.lookedAt = Date.now();
      await this.reloadSettings();
      for (const id of listJobIds(folders).filter((known) => !this.seen.has(known))) {
        this.seen.add(id);
        const job = readJob(folders, id);
        if (job && isDue(job) && (this.options.only?.(job) ?? true))
          (job.distillation || job.snapshot ? this.prepared : this.unprepared).push(job);
      }
    }
    if (this.unprepared.length > 0) return this.unprepared.shift();
    // Jobs that fail time and again go last, or they would stop the others from being tried.
    const rankOf = (job: Job): number => (job.attempts > 1 ? 2 : job.trigger === "import" ? 1 : 0);
    const first = [0, 1].map((rank) => this.prepared.findIndex((job) => rankOf(job) === rank)).find((at) => at >= 0);
    return this.prepared.splice(first ?? 0, 1)[0];
  }

  private async reloadSettings(): Promise<void> {
    if (this.options.only) return;
    const settings = await loadSettings(this.context.folders);
    if (JSON.stringify(settings) === JSON.stringify(this.context.settings)) return;
    this.context = { ...this.context, settings };
    this.distillers.clear();
  }

  private async step(job: Job): Promise<void> {
    const context = { ...this.context, vault: job.vault, ownVault: job.ownVault };
    this.vaults.set(job.vault, context);
    const work = job.distillation;
    try {
      if (!work && !job.snapshot) {
        const triage = await prepare(context, this.workshop, job);
        this.options.onTriaged?.(job, triage);
        if (!triage.refusal && job.vault === this.context.vault) this.projects.set(triage.project.root, triage.project);
        if (job.distillation) return void this.prepared.push(job);
      } else if (this.failuresInARow.length >= FAILURES_IN_A_ROW) {
        setBack(context, job, this.failuresInARow.at(-1), false);
      } else if (job.snapshot) {
        await keepStatements(context, this.workshop, job, job.snapshot, this.options.keepToRoute);
        this.failuresInARow = [];
        await this.commit(context);
      } else if (work) {
        const isFinished = await distilNextPart(context, this.workshop, job, work, () =>
          this.distillerFor(context, job),
        );
        this.failuresInARow = [];
        if (job.vault === this.context.vault) for (const path of work.notes) this.notes.add(path);
        this.hasDistilled = true;
        const isTimeToCommit = job.trigger !== "import" || Date.now() - this.committedAt > IMPORT_COMMIT_EVERY_MS;
        if (work.notes.length + (work.confirmed?.length ?? 0) > 0 && isTimeToCommit) await this.commit(context);
        if (!isFinished) return void this.prepared.unshift(job);
      }
    } catch (error) {
      this.hasMetProblem = true;
      if (errorCode(error) === "model") this.failuresInARow.push(error);
      setBack(context, job, error);
    }
    this.options.onSettled?.(job);
  }

  private distillerFor(context: Context, job: Job): Promise<Distiller> {
    if (this.options.keepToRoute) requireRoute(context, job.route);
    const model = job.trigger === "import" ? context.settings.import_model : context.settings.llm_model;
    const distiller = this.distillers.get(model) ?? openDistiller(context, this.workshop.ledger, model);
    this.distillers.set(model, distiller);
    return distiller;
  }

  private async commit(context: Context): Promise<void> {
    const { problem } = await commitPending(context);
    this.committedAt = Date.now();
    if (!problem) return;
    this.hasMetProblem = true;
    this.commitProblems.add(problem);
    raiseNotice(context.folders, problem);
  }
}
