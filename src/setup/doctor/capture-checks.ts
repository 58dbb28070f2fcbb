import { chmodSync, existsSync } from "node:fs";
import { whyOff } from "../../config/off-switches.js";
import { statOf } from "../../core/files.js";
import { withLock } from "../../core/lock.js";
import { readLog } from "../../core/log.js";
import { plural } from "../../core/text.js";
import { DAY_MS } from "../../core/time.js";
import { type Backend, INSTALL_HINTS } from "../../llm/backend.js";
import { LOG_IN_TO_CODEX } from "../../llm/codex-login.js";
import { describeInceptionPayer, describePayer, type Payer } from "../../llm/payer.js";
import { activityLogPath } from "../../queue/activity-log.js";
import { type Job, listJobIds, listJobs, readJob, removeJob } from "../../queue/jobs.js";
import { workerLock } from "../../queue/worker-process.js";
import { type Check, type Finding, ok } from "./finding.js";

const LOCK_WAIT_MS = 5000;

function mendFor(backend: Backend): string {
  if (backend.name !== "claude" && backend.name !== "codex") return "Set llm_api_key or ANTHROPIC_API_KEY.";
  if (!backend.path) return INSTALL_HINTS[backend.name];
  return backend.name === "claude" ? "Start claude and use /login." : `${LOG_IN_TO_CODEX}.`;
}

function backendFindings({ backend, payer, isReady }: Payer, purpose = ""): Finding[] {
  const detail = `${purpose}${backend.name} (${backend.why}); paid by ${payer}`;
  return isReady ? ok(detail) : [{ level: "problem", detail, mend: mendFor(backend) }];
}

export const checkBackend: Check = async (context) => {
  const [capture, inception] = await Promise.all([describePayer(context), describeInceptionPayer(context)]);
  return [...backendFindings(capture), ...(inception ? backendFindings(inception, "for inception, ") : [])];
};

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
    findings.push({
      level: hasFailed ? "problem" : "note",
      detail,
      mend: hasFailed ? "Mend the cause, then run `memento work --retry`." : undefined,
    });
  }
  for (const id of listJobIds(folders).filter(
    (name) => !readJob(folders, name) && existsSync(`${folders.state}/queue/${name}.json`),
  )) {
    findings.push({
      level: "problem",
      detail: `job ${id} is damaged, or from a newer Memento`,
      mend: `Upgrade, or delete it from ${folders.state}/queue.`,
    });
  }
  const crash = readLog(activityLogPath(folders)).findLast(
    ({ event, at }) => / failed$/.test(String(event)) && Date.now() - Date.parse(String(at)) < DAY_MS,
  );
  if (crash) findings.push({ level: "note", detail: `${crash.event} at ${crash.at}: ${crash.problem}` });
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
