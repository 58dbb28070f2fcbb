import { type Distiller, distillerOf } from "../agents/distiller.js";
import type { Context } from "../config/context.js";
import { expandPath } from "../config/folders.js";
import { isPaused } from "../config/off-switches.js";
import { loadSettings } from "../config/settings-cache.js";
import { steadyNow } from "../core/time.js";
import { importCapReached } from "../llm/daily-cap.js";
import { updatePagesForCommit } from "../notes/project-pages.js";
import type { Distillation, Job } from "../queue/jobs.js";
import { commitPending } from "../vault/commit.js";
import type { Project } from "../vault/project.js";
import { Failures } from "./failures.js";
import { JobModels } from "./job-models.js";
import { JobOrder } from "./job-order.js";
import type { Triage } from "./prepare.js";
import type { WorkerResources } from "./resources.js";
import { runTask } from "./tasks/task.js";

const IMPORT_COMMIT_EVERY_MS = 10_000;

export interface JobOptions {
  /** The run works on these jobs alone. */
  only?: (job: Job) => boolean;
  /** A worker that a hook started sets this, since its environment is that of one session. */
  keepToRoute?: boolean;
  onTriaged?(job: Job, triage: Triage): void;
  /** The job is finished, or has met a problem and waits. */
  onSettled?(job: Job): void;
}

/** Holds the state of one run through the queue. The steps themselves are in pipeline.ts. */
export class JobRun {
  readonly models: JobModels;
  readonly order: JobOrder;
  readonly failures = new Failures();
  /** The tasks after capture are given these: the projects worked on, by their folders, and the notes written. */
  readonly projects = new Map<string, Project>();
  readonly notes = new Set<string>();
  /** These are all the Markdown files that the run has committed to the worker's own vault. */
  readonly written = new Set<string>();
  private readonly vaults = new Map<string, Context>();
  private committedAt = steadyNow();

  constructor(
    private context: Context,
    readonly resources: WorkerResources,
    private readonly options: JobOptions,
  ) {
    this.vaults.set(context.vault, context);
    this.models = new JobModels(context, !options.keepToRoute);
    this.order = new JobOrder(context.folders, (job) => this.models.isOwnRoute(job), options.only);
  }

  /** A run can take minutes, in which sessions end and the user may pause or edit the settings. */
  async nextJob(): Promise<Job | undefined> {
    if (isPaused(this.context.folders)) return undefined;
    if (this.order.isTimeToLook()) {
      await this.reloadSettings();
      this.order.lookForNewJobs();
    }
    return this.context.settings.unreadable ? undefined : this.order.take();
  }

  /** A job writes to the vault of its own session, which need not be the worker's. */
  contextFor(job: Job): Context {
    if (job.awaitsVault) {
      const vault = expandPath(this.context.settings.vault_path, this.context.folders.home);
      Object.assign(job, { vault, ownVault: vault, awaitsVault: undefined });
    }
    const context = { ...this.context, vault: job.vault, ownVault: job.ownVault };
    this.vaults.set(job.vault, context);
    return context;
  }

  recordTriage(job: Job, triage: Triage): void {
    this.options.onTriaged?.(job, triage);
    if (!triage.refusal && job.vault === this.context.vault) this.projects.set(triage.project.root, triage.project);
  }

  async distillerFor(context: Context, job: Job): Promise<Distiller> {
    const { ledger } = this.resources;
    const model = await this.models.open(context, job);
    const cap = model && job.trigger === "import" && importCapReached(ledger, context.settings);
    if (cap) throw cap;
    return distillerOf(context, ledger, model);
  }

  /** A session's notes are committed at once, and an import's in batches. */
  async commitNotes(context: Context, job: Job, { notes, confirmed = [] }: Distillation): Promise<void> {
    if (job.vault === this.context.vault) for (const path of notes) this.notes.add(path);
    const isTimeToCommit = job.trigger !== "import" || steadyNow() - this.committedAt > IMPORT_COMMIT_EVERY_MS;
    if (notes.length + confirmed.length > 0 && isTimeToCommit) await this.commit(context);
  }

  async commitEveryVault(): Promise<void> {
    for (const context of this.vaults.values()) await this.commit(context);
  }

  async commit(context: Context): Promise<void> {
    await runTask(context, "updating pages", () => updatePagesForCommit(context));
    const { problem, committed } = await commitPending(context);
    if (context.vault === this.context.vault)
      for (const path of committed) if (/^[^.].*\.md$/.test(path)) this.written.add(path);
    this.committedAt = steadyNow();
    if (problem) this.failures.recordCommitProblem(context.folders, problem);
  }

  private async reloadSettings(): Promise<void> {
    if (this.options.only) return;
    const settings = await loadSettings(this.context.folders);
    if (JSON.stringify(settings) === JSON.stringify(this.context.settings)) return;
    this.context = { ...this.context, settings };
    this.models.close();
  }
}
