import { requestFor } from "../agents/distiller.js";
import { adapterOf } from "../coding-agents/adapters.js";
import { firstEntry } from "../coding-agents/transcript/json-lines.js";
import { openTranscript } from "../coding-agents/transcript/read.js";
import type { Context } from "../config/context.js";
import { whyOff } from "../config/off-switches.js";
import { requireReadableSettings } from "../config/unreadable.js";
import { MementoError } from "../core/errors.js";
import { redact } from "../core/redact/redact.js";
import { chooseBackend } from "../llm/backend.js";
import type { ModelRequest } from "../llm/model.js";
import { forSession } from "../llm/vendors.js";
import { enqueue, type Job, type JobRequest } from "../queue/jobs.js";
import { everRecalled } from "../recall/session-memory.js";
import { projectForDigest } from "../triage/find-checkouts.js";
import { RouteFinder } from "../triage/route-finder.js";
import { askedOf, branchOf } from "../triage/session-summary.js";
import { requireNamedFolder } from "../vault/create.js";
import { partInfoOf } from "./distil.js";
import { neighboursFor } from "./embed.js";
import { runJobsInForeground } from "./foreground.js";
import { beforePart } from "./outcome.js";
import { dryRunJob, OPENING_CHARS, type Triage } from "./prepare.js";
import { WorkerResources } from "./resources.js";

export interface CaptureReport {
  session_id: string;
  project: string;
  exchanges: number;
  first_prompt: string | null;
  files_edited: string[];
  substantial: boolean;
  reasons: string[];
  /** This says why no model was, or would be, asked. */
  skipped: string | null;
  backend: string;
  notes: string[];
  /** The session confirmed these earlier notes. */
  confirmed: string[];
  dropped: Record<string, number>;
  damaged_lines: number;
  /** This says what keeps the job in the queue, or its notes from being committed. */
  problem: string | null;
}

export interface CaptureOptions {
  dryRun?: boolean;
  redo?: boolean;
  force?: boolean;
  onWait(): void;
  /** In a dry run, this callback gets each request that a model would be sent. */
  onRequest?(request: ModelRequest): void;
}

function reportOn(context: Context, transcript: string, triage: Triage, job?: Job): CaptureReport {
  const { session, project, decision, refusal } = triage;
  const route = job?.via ?? new RouteFinder(context).find(transcript, true);
  return {
    session_id: session.id,
    project: project.name,
    exchanges: session.exchanges,
    first_prompt: session.firstPrompt === undefined ? null : redact(session.firstPrompt),
    files_edited: session.filesEdited.map(redact),
    substantial: decision?.substantial ?? false,
    reasons: decision?.reasons ?? [`the session is ${refusal}`],
    skipped: refusal ?? decision?.skipped ?? null,
    backend: chooseBackend(forSession(context, route)).name,
    notes: job?.distillation?.notes ?? [],
    confirmed: job?.distillation?.confirmed ?? [],
    dropped: job?.distillation?.dropped ?? {},
    damaged_lines: session.damagedLines,
    problem: job?.problem ?? null,
  };
}

async function showRequests(
  context: Context,
  resources: WorkerResources,
  { session, project: own, decision }: Triage,
  show: (request: ModelRequest) => void,
): Promise<void> {
  if (!decision || decision.skipped) return;
  const project = projectForDigest(context, session, own);
  let parts = 0;
  for (const _ of decision.digest()) parts++;
  const about = {
    project,
    branch: branchOf(session),
    opening: askedOf(session, OPENING_CHARS),
    isContinuation: decision.isContinuation,
    parts,
    sessionId: session.id,
  };
  let number = 0;
  for (const part of decision.digest()) {
    const distilContext = {
      vault: context.vault,
      index: resources.index(context),
      project,
      sessionId: session.id,
      part,
      recalled: everRecalled(context.folders, session.id),
    };
    const { earlier } = beforePart(context, distilContext.index, about, part);
    const partInfo = { ...partInfoOf(about, number++), earlier };
    show(await requestFor({ ...distilContext, neighbours: neighboursFor(context) }, partInfo));
  }
}

/**
 * The transcript is captured in the foreground. `queued` says that the job did not finish, and waits for another try.
 */
export async function captureNow(
  context: Context,
  transcript: string,
  options: CaptureOptions,
): Promise<CaptureReport & { queued?: boolean }> {
  requireNamedFolder(context);
  const file = openTranscript(transcript);
  if (file.size > 0 && !adapterOf(file).transcript.recognises(firstEntry(file))) {
    throw new MementoError(
      "bad-input",
      `${transcript} is not a transcript of Claude Code, Codex or Gemini CLI`,
      "Name a session's .jsonl file.",
    );
  }
  const request: JobRequest = { trigger: "capture", transcript, redo: options.redo, force: options.force };
  if (!options.dryRun) requireReadableSettings(context.settings);
  const off = whyOff(context);
  if (options.dryRun || off) {
    const resources = new WorkerResources(context);
    try {
      const triage = dryRunJob(context, resources, request);
      if (off) return reportOn(context, transcript, { ...triage, decision: undefined, refusal: "switched off" });
      if (options.onRequest) await showRequests(context, resources, triage, options.onRequest);
      return reportOn(context, transcript, triage);
    } finally {
      resources.close();
    }
  }

  const outcome: { job?: Job; triage?: Triage } = {};
  const { commitProblems } = await runJobsInForeground(context, options.onWait, () => {
    const { id } = enqueue(context, request);
    return {
      only: (job) => job.id === id,
      onTriaged: (job, triage) => Object.assign(outcome, { job, triage }),
      onSettled: (job) => Object.assign(outcome, { job }),
    };
  });
  if (!outcome.triage && outcome.job?.failed)
    throw new MementoError("bad-input", `${transcript} was not captured`, outcome.job.problem ?? "");
  if (!outcome.triage)
    throw new MementoError("busy", outcome.job?.problem ?? "Memento was paused", "The job stays in the queue.");
  const report = reportOn(context, transcript, outcome.triage, outcome.job);
  return { ...report, queued: report.problem !== null, problem: report.problem ?? [...commitProblems][0] ?? null };
}
