import type { Context } from "../config/context.js";
import type { Folders } from "../config/folders.js";
import { isPaused } from "../config/off-switches.js";
import { steadyNow } from "../core/time.js";
import { isDue, type Job, listJobIds, readJob } from "../queue/jobs.js";

const LOOK_EVERY_MS = 500;

/** Decides which of the queue's jobs takes the next step. */
export class JobOrder {
  /** These are the ids of all the jobs that it has looked at. It takes none from the queue twice. */
  readonly seen = new Set<string>();
  private readonly unprepared: Job[] = [];
  private readonly prepared: Job[] = [];
  private lookedAt = -Infinity;

  constructor(
    private readonly folders: Folders,
    private readonly isOwnRoute: (job: Job) => boolean,
    private readonly isWanted: (job: Job) => boolean = () => true,
  ) {}

  isTimeToLook(): boolean {
    return this.unprepared.length + this.prepared.length === 0 || steadyNow() - this.lookedAt > LOOK_EVERY_MS;
  }

  lookForNewJobs(): void {
    this.lookedAt = steadyNow();
    for (const id of listJobIds(this.folders).filter((known) => !this.seen.has(known))) {
      this.seen.add(id);
      const job = readJob(this.folders, id);
      if (job && (isDue(job) || job.awaitsRoute) && this.isWanted(job))
        (job.distillation || job.snapshot ? this.prepared : this.unprepared).push(job);
    }
  }

  /** Lines and digests come before any model call, and sessions that just ended before the imported past. */
  take(): Job | undefined {
    if (this.unprepared.length > 0) return this.unprepared.shift();
    // Jobs that fail time and again go last, or they would stop the others from being tried.
    const rankOf = (job: Job): number =>
      job.attempts > 1 ? 3 : job.trigger === "import" ? 2 : this.isOwnRoute(job) ? 0 : 1;
    const first = [0, 1, 2].map((rank) => this.prepared.findIndex((job) => rankOf(job) === rank)).find((at) => at >= 0);
    return this.prepared.splice(first ?? 0, 1)[0];
  }

  /** A job that was just prepared waits behind the others of its rank. */
  addLast(job: Job): void {
    this.prepared.push(job);
  }

  /** A job that is partly distilled goes on before the others of its rank. */
  addFirst(job: Job): void {
    this.prepared.unshift(job);
  }
}

export function hasDueJobs({ folders, settings }: Context, except = new Set<string>()): boolean {
  const isWanted = (id: string): boolean => {
    const job = except.has(id) ? undefined : readJob(folders, id);
    return job !== undefined && isDue(job);
  };
  return !settings.unreadable && !isPaused(folders) && listJobIds(folders).some(isWanted);
}
