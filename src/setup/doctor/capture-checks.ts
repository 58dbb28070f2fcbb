import { accessSync, chmodSync, constants, existsSync } from "node:fs";
import { join } from "node:path";
import { type Context, isRunByAgent } from "../../config/context.js";
import { shortenPath } from "../../config/folders.js";
import { readInstallRecord } from "../../config/install-record.js";
import { whyOff } from "../../config/off-switches.js";
import { MementoError } from "../../core/errors.js";
import { statOf, unlessMissing } from "../../core/files.js";
import { isLocked, withLock } from "../../core/lock.js";
import { readLog } from "../../core/log.js";
import { plural } from "../../core/text.js";
import { DAY_MS, isRecent, MINUTE_MS } from "../../core/time.js";
import { isWritable } from "../../core/writable.js";
import { bareEnvironment, isOwnLogin, loginIn } from "../../llm/follow-route.js";
import { describeAllPayers, describeInceptionPayer, describePayer, type Payer } from "../../llm/payer.js";
import { hasAnyModel } from "../../llm/vendors.js";
import { activityLogPath } from "../../queue/activity-log.js";
import { type Job, jobPath, listJobIds, listJobs, readJob, removeJob } from "../../queue/jobs.js";
import { Ledger, ledgerPath } from "../../queue/ledger.js";
import { workerLock } from "../../queue/worker-process.js";
import { type Check, type Finding, ok } from "./finding.js";

const LOCK_WAIT_MS = 5000;
const WORKER_START_MS = 5 * MINUTE_MS;

function backendFinding({ backend, payer, mend }: Payer, purpose = ""): Finding {
  return {
    level: mend ? "problem" : "ok",
    detail: `${purpose}${backend.name} (${backend.why}); paid by ${payer}`,
    mend,
  };
}

/** Any of these at 0 lets no call through. */
const LIMITS = ["daily_call_limit", "daily_cost_limit_usd", "llm_timeout_seconds"] as const;

export const checkBackend: Check = async (context) => {
  const { env, folders, settings } = context;
  // Claude Code hides this login from hooks, so the worker never has it.
  const asWorker = { ...context, env: { ...env, CLAUDE_CODE_OAUTH_TOKEN: undefined } };
  const [capture, inception] = await Promise.all([describeAllPayers(asWorker), describeInceptionPayer(asWorker)]);
  const findings = [backendFinding(capture), ...(inception ? [backendFinding(inception, "for inception, ")] : [])];
  if (!hasAnyModel(context)) return findings;
  for (const limit of LIMITS.filter((name) => settings[name] === 0))
    findings.push({
      level: "problem",
      detail: `${limit} is 0, so no session is distilled`,
      mend: `Raise ${limit}, or set llm_backend to offline.`,
    });
  if (capture.backend.name !== "claude" || !capture.backend.path) return findings;
  const installed = readInstallRecord(folders)?.claudeFolders ?? [];
  for (const folder of installed.filter((one) => existsSync(one) && !isOwnLogin(context, "claude", one))) {
    const other = await describePayer({
      ...context,
      env: bareEnvironment(context, "claude", loginIn(folders, folder)),
    });
    // That login's sessions may bring a key of their own, and a job that cannot run is reported under the queue.
    findings.push({
      ...backendFinding(other, `for ${shortenPath(folder, folders.home)}, `),
      level: other.mend ? "note" : "ok",
    });
  }
  return findings;
};

/** A hook must be able to queue a job, and the worker to open its ledger. */
function storageFindings(context: Context): Finding[] {
  const { folders } = context;
  // An agent's sandbox binds this command and not the hooks, and the program's check says so.
  if (isRunByAgent(context) && !isWritable(folders.state)) return [];
  try {
    for (const path of [folders.state, join(folders.state, "queue")])
      unlessMissing(() => accessSync(path, constants.W_OK));
    if (existsSync(ledgerPath(folders))) new Ledger(folders).close();
    return [];
  } catch (error) {
    const mend =
      error instanceof MementoError
        ? error.hint
        : `Make ${folders.state} writable, or set XDG_STATE_HOME to a folder that is.`;
    return [{ level: "problem", detail: `jobs cannot be queued or done: ${(error as Error).message}`, mend }];
  }
}

export const checkQueue: Check = (context) => {
  const { folders } = context;
  const jobs = listJobs(folders);
  const findings: Finding[] = [];
  const off = whyOff(context);
  if (off)
    findings.push({
      level: "note",
      detail: `capture is ${off}`,
      mend: off === "paused" ? "Run `memento resume`." : "Unset MEMENTO_DISABLE.",
    });

  const isHopeless = (job: Job): boolean =>
    job.failed === true && !job.distillation && !job.snapshot && !existsSync(job.transcript);
  const hopeless = jobs.filter(isHopeless);
  if (hopeless.length > 0) {
    findings.push({
      level: "problem",
      detail: `${plural(hopeless.length, "transcript")} went missing before being read`,
      mend: "`memento doctor --fix` drops their jobs.",
      fix: () => withLock(workerLock(folders), LOCK_WAIT_MS, () => hopeless.map((job) => removeJob(folders, job))),
    });
  }
  const troubled = jobs.filter((job) => job.problem && !isHopeless(job));
  for (const problem of new Set(troubled.map((job) => job.problem))) {
    const affected = troubled.filter((job) => job.problem === problem);
    const hasFailed = affected.some((job) => job.failed);
    const detail = `${plural(affected.length, "job")} ${hasFailed ? "failed" : "deferred"}: ${problem}`;
    // Only the daily cap is sure to pass by itself.
    if (affected.every((job) => job.capped)) findings.push({ level: "note", detail });
    else if (affected.every((job) => job.awaitsRoute))
      findings.push({
        level: "problem",
        detail,
        mend: "Or drop a session with `memento forget --session ID`; `memento status --json` has the ids.",
      });
    else findings.push({ level: "problem", detail, mend: "Mend the cause, then run `memento work --retry`." });
  }
  for (const id of listJobIds(folders).filter(
    (name) => !readJob(folders, name) && existsSync(jobPath(folders, name)),
  )) {
    findings.push({
      level: "problem",
      detail: `job ${id} is damaged, or from a newer Memento`,
      mend: `Upgrade, or delete it from ${folders.state}/queue.`,
    });
  }
  const crash = readLog(activityLogPath(folders)).findLast(
    ({ event, at }) => / failed$/.test(String(event)) && isRecent(Date.parse(String(at)), DAY_MS),
  );
  if (crash) findings.push({ level: "note", detail: `${crash.event} at ${crash.at}: ${crash.problem}` });
  const isUntouched = (job: Job): boolean =>
    !job.problem && Date.now() - (statOf(jobPath(folders, job.id))?.mtimeMs ?? Date.now()) > WORKER_START_MS;
  const stranded = off || context.settings.unreadable || isLocked(workerLock(folders)) ? [] : jobs.filter(isUntouched);
  if (stranded.length > 0)
    findings.push({
      level: "problem",
      detail: `no worker has taken up ${plural(stranded.length, "job")}`,
      mend: "Run `memento work`, which does them or says why it cannot.",
    });
  findings.push(...storageFindings(context));
  if ((statOf(folders.state)?.mode ?? 0) & 0o077) {
    findings.push({
      level: "problem",
      detail: "others can read the state folder",
      mend: `Run \`chmod 700 ${folders.state}\`.`,
      fix: () => chmodSync(folders.state, 0o700),
    });
  }
  return findings.length > 0 ? findings : ok(`${jobs.length} pending`);
};
