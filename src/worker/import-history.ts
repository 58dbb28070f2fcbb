import { DISTILLER_INSTRUCTIONS } from "../agents/distiller-instructions.js";
import { ADAPTERS } from "../coding-agents/adapters.js";
import type { TranscriptFile } from "../coding-agents/transcript/events.js";
import { UnrecognisedTranscript } from "../coding-agents/transcript/unrecognised.js";
import type { Context } from "../config/context.js";
import { expandPath } from "../config/folders.js";
import { fallsInPause, readPauses } from "../config/off-switches.js";
import { statOf } from "../core/files.js";
import { problemText } from "../core/problem-text.js";
import { DAY_MS } from "../core/time.js";
import { chooseBackend, modelFor } from "../llm/backend.js";
import { importCaps } from "../llm/daily-cap.js";
import { estimateCost } from "../llm/prices.js";
import { forAgent, forSession } from "../llm/vendors.js";
import { enqueue, type Job, listJobs } from "../queue/jobs.js";
import type { Route } from "../queue/route-marks.js";
import { sessionState } from "../queue/session-marks.js";
import { type Agent, isOfOwnLogin, listHistory, sessionIdOf } from "../triage/history.js";
import { RouteFinder } from "../triage/route-finder.js";
import { requireNamedFolder } from "../vault/create.js";
import { findProject } from "../vault/project.js";
import { runJobsInForeground } from "./foreground.js";
import { dryRunJob } from "./prepare.js";
import { WorkerResources } from "./resources.js";
import { makeDue } from "./retry.js";

export interface ImportScope {
  from: Agent;
  days: number;
  /** This is a project's name or folder. */
  project?: string;
}

export interface ImportPlan {
  sessions: { transcript: string; time: number; via: Route }[];
  /** An earlier import left this many jobs unfinished. */
  resumed: number;
  substantial: number;
  /** This many of the substantial sessions get their notes without a model. */
  offline: number;
  calls: number;
  usd: number;
  /** This is true when the import needs more than is left of its share of today's caps. */
  isOverCap: boolean;
  unreadable: string[];
}

export interface ImportResult {
  imported: number;
  notes: number;
  waiting: number;
  problems: string[];
}

const isImport = (context: Context, job: Job): boolean => job.trigger === "import" && job.vault === context.vault;

function projectNamed(context: Context, nameOrFolder: string): string {
  const folder = expandPath(nameOrFolder, context.folders.home, ".");
  const isFolder = /[/~]|^\.+$/.test(nameOrFolder) && (statOf(folder)?.isDirectory() ?? true);
  return isFolder ? findProject(context, folder).name : nameOrFolder.toLowerCase();
}

/** The plan says what importing the history would take. Making it changes nothing. */
export function planImport(
  context: Context,
  scope: ImportScope,
  onProgress: (done: number, total: number) => void,
): ImportPlan {
  const { folders, vault, settings } = context;
  requireNamedFolder(context);
  const since = Date.now() - scope.days * DAY_MS;
  const wanted = scope.project && projectNamed(context, scope.project);
  const jobs = listJobs(folders).filter((job) => job.vault === vault && !job.snapshot);
  const queued = new Set(jobs.map((job) => job.transcript));
  const pauses = readPauses(folders);
  const unfinished = jobs.filter((job) => isImport(context, job));
  const plan: ImportPlan = {
    sessions: [],
    resumed: unfinished.length,
    substantial: 0,
    offline: 0,
    calls: 0,
    usd: 0,
    isOverCap: false,
    unreadable: [],
  };
  const own = forAgent(context, scope.from);
  const usesModel = chooseBackend(own).name !== "offline";
  const resources = new WorkerResources(context);
  const routes = new RouteFinder(context);
  const addCall = (chars: number): void => {
    plan.calls++;
    plan.usd += estimateCost(modelFor(own, settings.import_model), chars + DISTILLER_INSTRUCTIONS.length);
  };

  const consider = (file: TranscriptFile): void => {
    const { session, project, decision } = dryRunJob(context, resources, { trigger: "import", transcript: file.path });
    const isTheirs = resources.loggedByMementoVault(vault).has(session.id);
    if (!decision || isTheirs || session.lastActive < since || (wanted && project.name.toLowerCase() !== wanted))
      return;
    if (decision.skipped && resources.ledger.hasCapture(vault, session.id, session.lastActive)) return;
    const via = routes.find(file.path, true);
    plan.sessions.push({ transcript: file.path, time: session.lastActive, via });
    if (decision.skipped) return;
    plan.substantial++;
    if (chooseBackend(forSession(context, via)).name === "offline") plan.offline++;
    else for (const part of decision.digest()) addCall(part.passages.reduce((sum, { text }) => sum + text.length, 0));
  };

  const spent = resources.ledger.spentToday();
  try {
    const files = listHistory(context, scope.from).filter(
      (file) =>
        file.modified >= since &&
        (scope.from !== "claude" || isOfOwnLogin(context, file)) &&
        !queued.has(file.path) &&
        !fallsInPause(pauses, file.modified) &&
        !sessionState(folders, sessionIdOf(file))?.isRunning,
    );
    files.forEach((file, index) => {
      try {
        // A subagent's work is part of its parent's session, which may be switched off, excluded or forgotten.
        if (!ADAPTERS[scope.from].transcript.isOfSubagent?.(file.path)) consider(file);
      } catch (error) {
        const isUnrecognised = error instanceof UnrecognisedTranscript;
        // The transcript's job is parked, so that `status` and `doctor` report it too.
        if (isUnrecognised && !wanted)
          plan.sessions.push({ transcript: file.path, time: file.modified, via: routes.find(file.path, true) });
        plan.unreadable.push(isUnrecognised ? `${file.path}: ${problemText(error)}` : problemText(error));
      }
      onProgress(index + 1, files.length);
    });
  } finally {
    resources.close();
  }
  // The size of an unfinished job's parts is not looked up: half the limit is the typical one.
  const partsLeft = unfinished.reduce(
    (sum, { distillation: work }) => sum + (work ? work.parts - work.partsDone : 1),
    0,
  );
  if (usesModel) for (let part = 0; part < partsLeft; part++) addCall(settings.digest_part_chars / 2);
  const caps = importCaps(settings);
  plan.isOverCap =
    plan.calls > 0 &&
    (spent.calls + plan.calls > caps.daily_call_limit || spent.usd + plan.usd > caps.daily_cost_limit_usd);
  plan.sessions.sort((a, b) => a.time - b.time);
  return plan;
}

/** The whole plan is queued first, oldest session first, so that an interrupted import goes on where it stopped. */
export async function runImport(
  context: Context,
  plan: ImportPlan,
  { onWait, onProgress }: { onWait(): void; onProgress(done: number, total: number): void },
): Promise<ImportResult> {
  const result = { imported: 0, notes: 0, waiting: 0 };
  const problems = new Set<string>();
  const { commitProblems } = await runJobsInForeground(context, onWait, () => {
    const unfinished = listJobs(context.folders).filter((job) => isImport(context, job));
    for (const job of unfinished) makeDue(context, job);
    for (const { transcript, time, via } of plan.sessions)
      enqueue(context, { trigger: "import", transcript, via }, time);
    const total = unfinished.length + plan.sessions.length;
    return {
      only: (job) => isImport(context, job),
      onSettled(job) {
        result.notes += job.distillation?.notes.length ?? 0;
        if (job.problem) problems.add(job.problem);
        // A session that waits is not imported, so the bar stops short.
        else onProgress(++result.imported, total);
      },
    };
  });
  result.waiting = listJobs(context.folders).filter((job) => isImport(context, job)).length;
  return { ...result, problems: [...problems, ...commitProblems] };
}
