import { existsSync } from "node:fs";
import { triggersProblem } from "../backfill/progress.js";
import type { Context } from "../config/context.js";
import { settingsFiles } from "../config/folders.js";
import { whyOff } from "../config/off-switches.js";
import { withReadableDatabase } from "../config/read-only-home.js";
import { describeProblem, readSettings } from "../config/read-settings.js";
import { WHILE_UNREADABLE } from "../config/unreadable.js";
import { isLocked } from "../core/lock.js";
import { localDay, localStamp, startOfDay } from "../core/time.js";
import { habitsStatus } from "../habits/progress.js";
import { inceptionProblem } from "../inception/history.js";
import { describeAllPayers, describeInceptionPayer } from "../llm/payer.js";
import { shownToCaller } from "../notes/excluded-work.js";
import { uploadProblem } from "../postgres/upload-problem.js";
import { countJobs, listJobs } from "../queue/jobs.js";
import { Ledger, ledgerPath } from "../queue/ledger.js";
import { workerLock } from "../queue/worker-process.js";
import { readRecallUsage } from "../recall/usage.js";
import { roleOf } from "../search/note-role.js";
import { readSyncStatus, readTeamSyncStatus } from "../sync/status.js";
import { isMementoVault } from "../vault/identity.js";
import { listNotePaths } from "../vault/paths.js";
import { hasVault } from "../vault/presence.js";
import { listChanges, pathsIn, readCommitProblem } from "../vault/uncommitted.js";
import { pluginStatus } from "./plugin.js";

const ACTIVITY_DAYS = 30;
const RECENT_CAPTURES = 5;

function readLedger(context: Context) {
  const { vault } = context;
  const path = ledgerPath(context.folders);
  const ledger = existsSync(path)
    ? withReadableDatabase(context, path, ({ folders }) => new Ledger(folders))
    : undefined;
  try {
    const days = Array.from({ length: ACTIVITY_DAYS }, (_, day) => startOfDay(Date.now(), day + 1 - ACTIVITY_DAYS));
    const sessionDays = (ledger?.captures(vault, { since: days[0] }) ?? []).map(({ time }) => localDay(time));
    return {
      recent: ledger?.captures(vault, { limit: RECENT_CAPTURES }) ?? [],
      activity: days
        .map(localDay)
        .map((day) => ({ day, sessions: sessionDays.filter((other) => other === day).length })),
      spent: ledger?.spentToday() ?? { calls: 0, usd: 0 },
    };
  } finally {
    ledger?.close();
  }
}

/** The field names are those of `status --json`. */
export async function readStatus(context: Context) {
  const { folders, vault, settings } = context;
  const jobs = listJobs(folders);
  const { recent, activity, spent } = readLedger(context);
  const { backend, payer } = await describeAllPayers(context);
  const inception = await describeInceptionPayer(context);
  const isOurs = isMementoVault(context);
  const uncommitted = pathsIn(listChanges(context)).size;
  return {
    vault,
    vault_exists: hasVault(context),
    notes: listNotePaths(vault).filter((path) => roleOf(path, undefined, isOurs) === "note").length,
    off: whyOff(context) ?? (settings.unreadable ? "waiting for the settings to be corrected" : null),
    ...pluginStatus(context),
    backend: backend.name,
    backend_reason: backend.why,
    payer,
    inception_backend: inception ? { name: inception.backend.name, payer: inception.payer } : null,
    spend: { ...spent, call_limit: settings.daily_call_limit, usd_limit: settings.daily_cost_limit_usd },
    queue: countJobs(jobs),
    worker_running: isLocked(workerLock(folders)),
    failures: jobs
      .filter((job) => job.problem)
      .map((job) => ({
        session_id: job.distillation?.sessionId ?? job.sessionId ?? null,
        cause: job.problem ?? "",
        attempts: job.attempts,
        next_try: job.failed ? null : localStamp(job.notBefore ?? Date.now()),
      })),
    uncommitted,
    commit_problem: (uncommitted > 0 && readCommitProblem(context)) || null,
    inception_problem: inceptionProblem(context) ?? null,
    triggers_problem: triggersProblem(context) ?? null,
    ...habitsStatus(context),
    postgres_problem: uploadProblem(context) ?? null,
    sync: await readSyncStatus(context),
    team_sync: await readTeamSyncStatus(context),
    settings_problems: readSettings(settingsFiles(folders))
      .problems.filter((problem) => !problem.ignored)
      .map(
        (problem) =>
          describeProblem(problem, folders.home) + (problem.unreadable.length > 0 ? `. ${WHILE_UNREADABLE}` : ""),
      ),
    last_captures: shownToCaller(context, recent).map(({ session, time, ...rest }) => ({
      session_id: session,
      date: localStamp(time),
      ...rest,
    })),
    activity,
    recall: await readRecallUsage(context, startOfDay(Date.now(), 1 - ACTIVITY_DAYS)),
  };
}

export type Status = Awaited<ReturnType<typeof readStatus>>;
