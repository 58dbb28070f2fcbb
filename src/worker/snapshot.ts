import { checkFacts, extractFactsOffline } from "../agents/snapshot/check-facts.js";
import { type FactRequest, snapshotRequest } from "../agents/snapshot/request.js";
import { type Revision, reviseSnapshot } from "../agents/snapshot/revise.js";
import { adapterOf } from "../coding-agents/adapters.js";
import { transcriptFile } from "../coding-agents/transcript/file.js";
import type { Context } from "../config/context.js";
import { isExcluded } from "../config/off-switches.js";
import { MementoError } from "../core/errors.js";
import { realPath } from "../core/files.js";
import { cut } from "../core/text.js";
import { askWithinCaps } from "../llm/daily-cap.js";
import type { Model } from "../llm/model.js";
import { saveNotes } from "../notes/save-notes.js";
import { logActivity } from "../queue/activity-log.js";
import { type Job, removeJob, saveJob } from "../queue/jobs.js";
import { repositoryAsSeen, seenCheckouts } from "../queue/session-checkouts.js";
import type { AcceptedFact, SnapshotWork, Statement } from "../queue/snapshot-job.js";
import { linesFor, shownLines } from "../recall/snapshot.js";
import { admit } from "../triage/admission.js";
import { durableStatements } from "../triage/snapshot-statements.js";
import { ensureVault } from "../vault/create.js";
import { heldBackIn } from "../vault/held-back.js";
import { fromBodyText } from "../vault/plain-text.js";
import { findProject, type Project } from "../vault/project.js";
import { updateProjectIndex } from "../vault/project-index.js";
import { type Fact, readSnapshotFile, SNAPSHOT_PATH } from "../vault/snapshot-facts.js";
import { readForgotten } from "../vault/tombstones.js";
import { writeVault } from "../vault/writer.js";
import type { WorkerResources } from "./resources.js";

const MOST_KNOWN_LINES = 120;
const TITLE_CHARS = 90;
const EDIT_TRIES = 5;
/** The person said so, which is as sure as a note gets without having shipped. */
const STATED_CERTAINTY = 3;

/** An off switch may cover the job, though its hook saw none. */
function isSwitchedOff(context: Context, job: Job): boolean {
  if (!context.settings.snapshot_enabled || (job.cwd && isExcluded(context, job.cwd))) return true;
  const file = context.settings.exclude.length > 0 && transcriptFile(job.transcript);
  return Boolean(file && admit(context, file, job).refusal === "excluded");
}

/** The job takes one statement at a time from the queue into memory.md. */
class SnapshotJob {
  private readonly session: string;
  private readonly project: Project | undefined;

  constructor(
    private readonly context: Context,
    private readonly resources: WorkerResources,
    private readonly job: Job,
    private readonly work: SnapshotWork,
    private readonly openModel: () => Promise<Model | undefined>,
  ) {
    const { cwd, sessionId = "unknown" } = job;
    this.session = sessionId;
    this.project =
      cwd && realPath(cwd) !== realPath(context.folders.home)
        ? findProject(
            context,
            cwd,
            repositoryAsSeen(cwd, context.folders.home, seenCheckouts(context.folders, sessionId)),
          )
        : undefined;
  }

  /** The checked answer is journalled before it is written, so after a crash the model is not asked again. */
  async keep(statement: Statement): Promise<void> {
    const { context, job, work } = this;
    const { ledger } = this.resources;
    // A fork repeats its parent's entries, and a hook that was killed repeats itself.
    const entry = `said:${statement.id}`;
    if (ledger.isClaimed(context.vault, entry, job.id) || this.isForgotten(statement)) return;
    work.accepted ??= await this.judge(statement);
    saveJob(context.folders, job);
    const outcomes: string[] = [];
    for (const fact of work.accepted) outcomes.push(await this.write(fact, statement));
    ledger.claim(context.vault, [entry], job.id);
    logActivity(context.folders, "statement judged", { session: this.session, outcomes });
  }

  private isForgotten({ id, text, time }: Statement): boolean {
    const forgotten = readForgotten(this.context.vault);
    const origin = { sessionId: this.session, project: this.project };
    return forgotten.hasTurn(id) || forgotten.hasDraft({ title: "", body: text, time }, origin);
  }

  private async judge(statement: Statement): Promise<AcceptedFact[]> {
    const { context } = this;
    const { vault, settings } = context;
    const project = this.project?.name;
    const lines = linesFor(shownLines(vault, readSnapshotFile(vault)), project).filter((line) => !line.isHeading);
    const known = heldBackIn(context)(SNAPSHOT_PATH) ? [] : lines.slice(-MOST_KNOWN_LINES);
    const factRequest: FactRequest = { statement, project, known };
    const model = await this.openModel();
    if (!model) return extractFactsOffline(factRequest);
    return checkFacts(
      await askWithinCaps(model, snapshotRequest(factRequest), this.resources.ledger, settings),
      factRequest,
    );
  }

  /** A fact is in its note before it leaves memory.md. */
  private async write(fact: AcceptedFact, statement: Statement): Promise<Revision["outcome"] | "forgotten"> {
    const { context, project } = this;
    const occasion = { session: this.session, time: statement.time, project: project?.name };
    for (let tries = 0; tries < EDIT_TRIES; tries++) {
      if (this.isForgotten(statement)) return "forgotten";
      const before = readSnapshotFile(context.vault);
      const { outcome, file, evicted } = reviseSnapshot(context.vault, before, fact, occasion);
      for (const leaving of evicted) await this.moveToNote(leaving);
      if (file === before) return outcome;
      const isWritten = await writeVault(context, (writer) => {
        if (this.isForgotten(statement)) return false;
        writer.describe(`Update ${SNAPSHOT_PATH}${project ? ` from ${project.name}` : ""}`);
        // The index is what ties the project's name to this repository.
        if (project && !fact.isGeneral) updateProjectIndex(writer, project, (index) => index);
        return writer.update(SNAPSHOT_PATH, (now = "") => (now === before ? file : undefined), "convert");
      });
      if (isWritten) return outcome;
    }
    throw new MementoError("busy", `${SNAPSHOT_PATH} keeps changing`, "It is tried again later.");
  }

  private async moveToNote({ text, project: name, session, time }: Fact): Promise<void> {
    const { context, work } = this;
    const body = fromBodyText(text);
    const title = cut(body.replaceAll("`", "").replace(/[.。]$/, ""), TITLE_CHARS);
    const project = name === this.project?.name ? this.project : name ? { name, root: "" } : undefined;
    const saved = await saveNotes(context, [{ title, body, type: "decision", certainty: STATED_CERTAINTY, time }], {
      source: "snapshot",
      project,
      sessionId: session,
    });
    work.notes = [...new Set([...(work.notes ?? []), ...saved.map(({ path }) => path)])];
  }
}

/** A job that the Stop hook queued runs here in full. The caller commits. */
export async function runSnapshotJob(
  context: Context,
  resources: WorkerResources,
  job: Job,
  work: SnapshotWork,
  openModel: () => Promise<Model | undefined>,
): Promise<void> {
  const { folders } = context;
  const save = (changes: Partial<SnapshotWork>): void => {
    Object.assign(work, changes);
    saveJob(folders, job);
  };
  if (!isSwitchedOff(context, job)) {
    if (work.unread) {
      const file = transcriptFile(job.transcript);
      const prompts = (file && adapterOf(file).transcript.latestPrompts(file.path, work.unread)) ?? [];
      save({ unread: undefined, statements: durableStatements(context, job.sessionId ?? "", prompts, job.transcript) });
    }
    for (const statement of work.statements) {
      await ensureVault(context);
      await new SnapshotJob(context, resources, job, work, openModel).keep(statement);
      save({ statements: work.statements.slice(1), accepted: undefined });
    }
  }
  job.problem = undefined;
  removeJob(folders, job);
}
