import type { TranscriptFile } from "../coding-agents/transcript/events.js";
import { openTranscript } from "../coding-agents/transcript/read.js";
import { UnrecognisedTranscript } from "../coding-agents/transcript/unrecognised.js";
import type { Context } from "../config/context.js";
import { redact } from "../core/redact/redact.js";
import { dropTypedWords, keepTypedWords } from "../habits/typed-words.js";
import { logActivity } from "../queue/activity-log.js";
import {
  type Job,
  type JobRequest,
  listJobs,
  removeDigest,
  removeJob,
  saveDigestPart,
  saveJob,
} from "../queue/jobs.js";
import { admit, type Refusal } from "../triage/admission.js";
import { archiveSession } from "../triage/archive-session.js";
import { type Decision, decideCapture } from "../triage/decision.js";
import { projectForDigest } from "../triage/find-checkouts.js";
import type { Session } from "../triage/session.js";
import { dayOfLine, logSession } from "../triage/session-line.js";
import { askedOf, branchOf } from "../triage/session-summary.js";
import { ensureVault } from "../vault/create.js";
import { type Project, projectAt } from "../vault/project.js";
import type { WorkerResources } from "./resources.js";
import { runTask } from "./tasks/task.js";

export const OPENING_CHARS = 400;

export type Triage = { session: Session; project: Project } & (
  | { refusal: Refusal; decision?: undefined }
  | { refusal?: undefined; decision: Decision }
);

type Request = JobRequest & { id?: string };

function decideOn(
  context: Context,
  resources: WorkerResources,
  request: Request,
  session: Session,
  project: Project,
): Decision {
  const loggedUntil = resources.loggedByMementoVault(context.vault).get(session.id) ?? 0;
  return decideCapture(
    context,
    session,
    {
      project: projectForDigest(context, session, project),
      isCaptured: ({ id, time }) =>
        !request.redo && (time <= loggedUntil || resources.ledger.isClaimed(context.vault, id, request.id)),
      index: () => resources.index(context),
    },
    request.force,
  );
}

/** A dry run says what capturing would do, without doing any of it. */
export function dryRunJob(context: Context, resources: WorkerResources, request: Request): Triage {
  const { session, refusal } = admit(context, openTranscript(request.transcript), request);
  const project = projectAt(context, session);
  return refusal
    ? { session, project, refusal }
    : { session, project, decision: decideOn(context, resources, request, session, project) };
}

/** A sweep or an import that finds nothing new leaves the log alone: the user may have taken the line out. */
function isLogged(context: Context, resources: WorkerResources, job: Job, session: Session): boolean {
  if (session.lastActive <= (resources.loggedByMementoVault(context.vault).get(session.id) ?? 0)) return true;
  const isRevisit = job.trigger === "sweep" || job.trigger === "import";
  return isRevisit && resources.ledger.hasCapture(context.vault, session.id, session.lastActive);
}

const withRootsRedacted = (project: Project): Project => ({
  ...project,
  root: redact(project.root),
  checkouts: project.checkouts?.map((checkout) => ({ ...checkout, project: withRootsRedacted(checkout.project) })),
});

/** A transcript that we cannot read waits as one parked job, however often its session ends. */
function admitOnce(
  context: Context,
  resources: WorkerResources,
  job: Job,
  file: TranscriptFile,
): ReturnType<typeof admit> {
  try {
    return admit(context, file, job);
  } catch (error) {
    if (!(error instanceof UnrecognisedTranscript)) throw error;
    for (const other of listJobs(context.folders)) {
      const isDuplicate = other.transcript === job.transcript && other.vault === job.vault && other.id !== job.id;
      if (isDuplicate && other.failed && !other.distillation && !other.snapshot) removeJob(context.folders, other);
    }
    // Without this mark, the sweep would bring back a job that the user has discarded. An import still finds the
    // transcript.
    if (context.vault === context.ownVault) resources.ledger.markRead(file);
    throw error;
  }
}

function storeDigest(context: Context, job: Job, session: Session, project: Project, decision: Decision): void {
  removeDigest(context.folders, job.id);
  let parts = 0;
  for (const part of decision.digest()) saveDigestPart(context.folders, job.id, parts++, part);
  job.distillation = {
    sessionId: session.id,
    project: withRootsRedacted(projectForDigest(context, session, project)),
    branch: branchOf(session),
    opening: askedOf(session, OPENING_CHARS),
    isContinuation: decision.isContinuation,
    parts,
    partsDone: 0,
    day: dayOfLine(context, session),
    notes: [],
    dropped: {},
  };
}

/**
 * A job's first step needs no model: it makes the log line, the archive, the decision and the stored digest. A job with
 * nothing to distil ends here. Each write can be repeated, and the job file changes last, so a crash only starts it
 * over.
 */
export async function prepareJob(context: Context, resources: WorkerResources, job: Job): Promise<Triage> {
  const { folders, vault } = context;
  const { ledger } = resources;
  const file = openTranscript(job.transcript);
  const { session, refusal } = admitOnce(context, resources, job, file);
  const markRead = (): void => {
    if (vault === context.ownVault) ledger.markRead(file);
  };
  if (refusal) {
    await runTask(context, "habits", () => dropTypedWords(context, session));
    markRead();
    removeJob(folders, job);
    return { session, project: projectAt(context, session), refusal };
  }

  await ensureVault(context);
  const project = isLogged(context, resources, job, session)
    ? projectAt(context, session)
    : await logSession(context, session);
  archiveSession(context, session, projectForDigest(context, session, project));
  await runTask(context, "habits", () => keepTypedWords(context, job, session, project));
  const decision = decideOn(context, resources, job, session, project);
  const outcome = decision.skipped ?? "waiting";
  if (outcome !== "nothing new" || !ledger.hasCapture(vault, session.id, session.lastActive)) {
    ledger.recordCapture(vault, job.id, {
      session: session.id,
      time: session.lastActive,
      project: project.name,
      asked: askedOf(session),
      outcome,
    });
  }
  // Entries that are passed over stay unclaimed: they count if the session is resumed and grows.
  if (!decision.skipped) {
    ledger.claim(vault, decision.newEntries, job.id);
    const prepared = { ...job, transcript: redact(job.transcript), attempts: 0, problem: undefined };
    storeDigest(context, prepared, session, project, decision);
    saveJob(folders, prepared);
    Object.assign(job, prepared);
  } else removeJob(folders, job);
  markRead();
  logActivity(folders, "triaged", {
    session: session.id,
    trigger: job.trigger,
    outcome,
    reasons: decision.reasons,
    damagedLines: session.damagedLines,
  });
  return { session, project, decision };
}
