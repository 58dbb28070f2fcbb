import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Context } from "../config/context.js";
import type { Folders } from "../config/folders.js";
import { isUnreadable } from "../config/unreadable.js";
import { listFolder, readRecord, removeFile, writeRecord } from "../core/files.js";
import { uniqueName } from "../core/fingerprint.js";
import { redact } from "../core/redact/redact.js";
import { DAY_MS, isWaiting, MINUTE_MS } from "../core/time.js";
import type { Retirement } from "../vault/archive-mark.js";
import type { NoteConfirmation } from "../vault/beliefs.js";
import type { DatedDraft } from "../vault/draft.js";
import type { OpenWorkChange } from "../vault/open-items.js";
import type { Project } from "../vault/project.js";
import type { Route } from "./route-marks.js";
import { safeSessionId } from "./session-marks.js";
import type { SnapshotWork } from "./snapshot-job.js";

const JOB_FORMAT = 1;

export interface JobRequest {
  trigger: "session-end" | "pre-compact" | "sweep" | "import" | "capture" | "stop";
  transcript: string;
  sessionId?: string;
  cwd?: string;
  /** Entries that were captured before are distilled too. */
  redo?: boolean;
  /** The session is distilled even if it is not substantial. */
  force?: boolean;
  /**
   * The job's session sent its model calls by this route. A job that no hook queued may get it only when it first runs.
   */
  via?: Route;
  /** Release 0.2.0 kept this in place of `via`: see `hasEarlierRoute`. */
  route?: string;
  /** Only the trigger `stop` sets this. Such a job is for memory.md, and captures nothing. */
  snapshot?: SnapshotWork;
}

/** The distiller needs this besides the digest. Once it exists, the transcript is not read again. */
export interface Distillation {
  sessionId: string;
  project: Project;
  branch?: string;
  /** The session began with this text, which is kept for parts that start later. */
  opening: string;
  isContinuation: boolean;
  parts: number;
  partsDone: number;
  /** The session's line is in this day's log. A job from release 0.2.0 does not say. */
  day?: string;
  /** This summary covers the parts that are done. */
  summary?: string;
  /** A model was last asked at this time. */
  askedAt?: number;
  /** The checked answer for the current part is kept until its notes are written. */
  accepted?: {
    source: string;
    drafts: DatedDraft[];
    confirmations?: NoteConfirmation[];
    retirements?: Retirement[];
    summary?: string;
    openWork?: OpenWorkChange;
  };
  notes: string[];
  confirmed?: string[];
  dropped: Record<string, number>;
}

/** A hook only adds a job, or takes back its own; changing one takes the worker's lock. */
export interface Job extends JobRequest {
  id: string;
  vault: string;
  ownVault: string;
  attempts: number;
  notBefore?: number;
  /** The length of the wait is kept, so that one set by a wrong clock is noticed. */
  waitMs?: number;
  failed?: boolean;
  /** The job waits only for the daily cap. */
  capped?: boolean;
  /** The job was queued while `vault_path` could not be read, so its vault is settled when it runs. */
  awaitsVault?: boolean;
  /** The job waits for a worker that has its session's route, and is due for the first that does. */
  awaitsRoute?: boolean;
  /** The user was told, at a session's start, that the job has waited long for its route. */
  wasAnnounced?: boolean;
  /** The session's own model stands in where a provider lacks ours. The name is empty if the transcript has none. */
  model?: string;
  /** This says why the job waits or failed. */
  problem?: string;
  distillation?: Distillation;
}

const queueFolder = (folders: Folders): string => join(folders.state, "queue");
export const jobPath = (folders: Folders, id: string): string => join(queueFolder(folders), `${id}.json`);
const digestFolder = (folders: Folders, id: string): string => join(folders.state, "digests", id);

/** Jobs run in the order of `time`. */
export function enqueue({ env, folders, settings, vault, ownVault }: Context, request: JobRequest, time?: number): Job {
  const job: Job = {
    ...request,
    transcript: resolve(request.transcript),
    sessionId: request.sessionId && safeSessionId(request.sessionId),
    cwd: request.cwd && redact(request.cwd),
    id: uniqueName(time),
    vault,
    ownVault,
    attempts: 0,
    awaitsVault: (isUnreadable(settings, "vault_path") && !env.MEMENTO_VAULT_PATH) || undefined,
  };
  saveJob(folders, job);
  return job;
}

export function saveJob(folders: Folders, job: Job): void {
  writeRecord(jobPath(folders, job.id), JOB_FORMAT, job);
}

export function removeJob(folders: Folders, job: Job): void {
  removeFile(jobPath(folders, job.id));
  if (job.distillation) removeDigest(folders, job.id);
}

export function removeDigest(folders: Folders, id: string): void {
  rmSync(digestFolder(folders, id), { recursive: true, force: true });
}

/** A kill between the two removals leaves a digest whose job is gone. */
export function removeStrayDigests(folders: Folders): void {
  const ids = new Set(listJobIds(folders));
  for (const id of listFolder(join(folders.state, "digests"))) if (!ids.has(id)) removeDigest(folders, id);
}

export function listJobIds(folders: Folders): string[] {
  return listFolder(queueFolder(folders))
    .filter((name) => name.endsWith(".json"))
    .map((name) => name.slice(0, -".json".length))
    .sort();
}

/**
 * The result is undefined for a job that is gone, damaged or from a newer release. Such a file is left alone, and
 * `doctor` names it.
 */
export function readJob(folders: Folders, id: string): Job | undefined {
  try {
    const job = readRecord<Job>(jobPath(folders, id), JOB_FORMAT);
    return typeof job?.transcript === "string" && typeof job.vault === "string" ? job : undefined;
  } catch {
    return undefined;
  }
}

export function listJobs(folders: Folders): Job[] {
  return listJobIds(folders).flatMap((id) => readJob(folders, id) ?? []);
}

export const isDue = (job: Job): boolean =>
  !job.failed && !isWaiting(job.notBefore, job.waitMs ?? DAY_MS + 60 * MINUTE_MS);

/**
 * A hook may have left a job without starting a worker, since it starts none while a command holds the worker's lock.
 */
export const hasDueHookJobs = (folders: Folders): boolean =>
  listJobs(folders).some((job) => isDue(job) && job.trigger !== "import" && job.trigger !== "capture");

export function saveDigestPart(folders: Folders, id: string, index: number, part: object): void {
  writeRecord(join(digestFolder(folders, id), `${index}.json`), JOB_FORMAT, part);
}

export function readDigestPart<Part extends object>(folders: Folders, id: string, index: number): Part | undefined {
  return readRecord<Part>(join(digestFolder(folders, id), `${index}.json`), JOB_FORMAT);
}

/** Deferred jobs are pending too. */
export function countJobs(jobs: Job[]): { pending: number; failed: number } {
  const failed = jobs.filter((job) => job.failed).length;
  return { pending: jobs.length - failed, failed };
}
