import type { Context } from "../config/context.js";
import { errorCode } from "../core/errors.js";
import { problemText } from "../core/problem-text.js";
import { MINUTE_MS, startOfDay } from "../core/time.js";
import { capReached, importCapReached } from "../llm/daily-cap.js";
import { WILL_RETRY } from "../llm/model.js";
import { logActivity } from "../queue/activity-log.js";
import { clearCapNotice, raiseCapNotice } from "../queue/cap-notice.js";
import { type Job, listJobs, removeJob, saveJob } from "../queue/jobs.js";
import { Ledger } from "../queue/ledger.js";
import { raiseNotice } from "../queue/notice.js";

const BACK_OFF_MINUTES = [1, 5, 30, 120, 360, 720];
/** With these errors nothing is wrong with the job, so they use up none of its tries. */
const WAITS = new Set([
  "no-backend",
  "no-vault",
  "daily-cap",
  "busy",
  "newer-format",
  "other-route",
  "settings",
  "ENOSPC",
]);
/** These errors pass by themselves, so the user is not told of a failure. */
const UNREMARKABLE = new Set(["daily-cap", "busy", "other-route", "settings"]);
const PARKED = "`memento work --retry` tries it again, and `--discard` drops it.";
/** Another try would meet the same error. */
const FINAL = new Set(["not-found", "too-large"]);

/**
 * A job whose step failed waits, or is parked after its last try. `wasTried` is false when it is deferred only because
 * others failed.
 */
export function deferJob({ folders, settings }: Context, job: Job, error: unknown, wasTried = true): void {
  const code = errorCode(error) ?? "";
  const isWaiting = WAITS.has(code) || !wasTried;
  if (!isWaiting) job.attempts++;
  const minutes = BACK_OFF_MINUTES[Math.max(0, job.attempts - 1)] ?? BACK_OFF_MINUTES.at(-1) ?? 0;
  const now = Date.now();
  job.waitMs = code === "daily-cap" ? startOfDay(now, 1) - now : minutes * MINUTE_MS;
  job.notBefore = now + job.waitMs;
  job.failed = FINAL.has(code) || (!isWaiting && job.attempts >= settings.llm_max_attempts);
  job.capped = code === "daily-cap";
  job.problem = problemText(error).replace(WILL_RETRY, job.failed ? PARKED : WILL_RETRY);
  try {
    saveJob(folders, job);
    if (job.capped && job.trigger !== "import") raiseCapNotice(folders);
    if (!UNREMARKABLE.has(code)) raiseNotice(folders, job.problem);
  } catch {
    // On a full disk the job stays as it was, which is due.
  }
  if (wasTried)
    logActivity(folders, job.failed ? "failed" : "deferred", {
      session: job.distillation?.sessionId ?? job.sessionId,
      problem: job.problem,
    });
}

export function makeDue({ folders }: Context, job: Job): void {
  if (job.failed || job.notBefore) saveJob(folders, { ...job, failed: false, capped: false, notBefore: undefined });
}

/** A cap that was raised need not be waited out. */
export function releaseCappedJobs(context: Context, ledger: Ledger): void {
  if (capReached(ledger, context.settings)) return;
  clearCapNotice(context.folders);
  const isImportCapped = importCapReached(ledger, context.settings);
  for (const job of listJobs(context.folders))
    if (job.capped && !(job.trigger === "import" && isImportCapped)) makeDue(context, job);
}

export function discardFailedJobs({ folders }: Context): number {
  const failed = listJobs(folders).filter((job) => job.failed);
  const ledger = new Ledger(folders);
  for (const job of failed) {
    ledger.finishCapture(job.id, "discarded", job.distillation?.notes.length ?? 0, 0);
    removeJob(folders, job);
  }
  ledger.close();
  return failed.length;
}
