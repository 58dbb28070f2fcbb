import { checkDrafts } from "../agents/check-drafts.js";
import type { DistilContext } from "../agents/distil-context.js";
import type { Distiller } from "../agents/distiller.js";
import type { PartInfo } from "../agents/distiller-request.js";
import { checkRetirements, isRetirement } from "../agents/doubts/retirements.js";
import type { Sources } from "../agents/invented-literals.js";
import { withInferredFiles } from "../checkout/infer-files.js";
import { lookupIn } from "../checkout/lookup.js";
import type { Context } from "../config/context.js";
import { isExcluded } from "../config/off-switches.js";
import { MementoError } from "../core/errors.js";
import { scrubJob } from "../forget/scrub-job.js";
import { saveInCheckouts } from "../notes/save-by-checkout.js";
import { logActivity } from "../queue/activity-log.js";
import { type Distillation, type Job, removeJob, saveJob } from "../queue/jobs.js";
import { everRecalled } from "../recall/session-memory.js";
import { loggedDay } from "../triage/summarised-line.js";
import { confirmNotes } from "../vault/beliefs.js";
import { ensureVault } from "../vault/create.js";
import { readForgotten } from "../vault/tombstones.js";
import { settleDoubts } from "../verify/settle-doubts.js";
import { isForgottenWhole, readPart } from "./drop-forgotten.js";
import { neighboursFor } from "./embed.js";
import { acceptOutcome, beforePart, writeOutcome } from "./outcome.js";
import { withRelatedNote } from "./related-notes.js";
import type { WorkerResources } from "./resources.js";

type About = Pick<Distillation, "project" | "branch" | "opening" | "isContinuation" | "parts">;

export function partInfoOf({ project, branch, opening, isContinuation, parts }: About, index: number): PartInfo {
  return {
    project: project.name,
    branch,
    opening: isContinuation || index > 0 ? opening : undefined,
    partNumber: index + 1,
    parts,
  };
}

/** A note may name what any part of its session does, or its repository. */
function sourcesOf(context: Context, job: Job, work: Distillation): Sources {
  const { project, branch = "", opening, parts } = work;
  const texts = Array.from({ length: parts }, (_, partsDone) => readPart(context, job, { ...work, partsDone })).flatMap(
    (part) => (part ? [...part.files, ...part.passages.map(({ text }) => text)] : []),
  );
  return { texts: [opening, branch, ...texts], repository: lookupIn(context, project, branch) };
}

async function askAndCheck(
  context: Context,
  resources: WorkerResources,
  job: Job,
  work: Distillation,
  distiller: Distiller,
): Promise<void> {
  const part = readPart(context, job, work);
  if (!part)
    throw new MementoError("not-found", "Its stored digest is gone", "Run `memento capture --redo` on its transcript.");
  const distilContext: DistilContext = {
    vault: context.vault,
    index: resources.index(context),
    project: work.project,
    sessionId: work.sessionId,
    part,
    neighbours: neighboursFor(context),
    recalled: everRecalled(context.folders, work.sessionId),
  };
  const before = beforePart(context, distilContext.index, work, part);
  work.askedAt = Date.now();
  const partInfo = { ...partInfoOf(work, work.partsDone), earlier: before.earlier };
  const answer = await distiller.propose(distilContext, partInfo);
  const proposals = answer.notes.filter((proposal) => !isRetirement(proposal));
  // The user may have forgotten something, or written notes, while a model was thinking.
  distilContext.part = readPart(context, job, work) ?? { ...part, passages: [] };
  if (distiller.backend !== "offline" && proposals.length > 0) resources.index(context, 0);
  const { drafts, confirmations, dropped } = await checkDrafts(proposals, distilContext, () =>
    sourcesOf(context, job, work),
  );
  for (const reason of dropped) work.dropped[reason] = (work.dropped[reason] ?? 0) + 1;
  // An empty list of cues records that a model was asked, so that none is asked again.
  const answered = distiller.backend === "offline" ? drafts : drafts.map((one) => ({ ...one, cues: one.cues ?? [] }));
  work.accepted = {
    source: distiller.backend === "offline" ? "offline" : job.trigger === "import" ? "import" : "session",
    drafts: withInferredFiles(context, answered, distilContext.part.files, work.project).map((draft) =>
      withRelatedNote(context.vault, distilContext.index, work.project.name, draft),
    ),
    // A fork that is done again holds the very words that its parent's notes came from.
    confirmations: job.redo ? [] : confirmations,
    retirements: checkRetirements(answer.notes.filter(isRetirement), distilContext),
    ...acceptOutcome(context, job, work, before, { answer, part, sources: () => sourcesOf(context, job, work) }),
  };
  scrubJob(job, readForgotten(context.vault));
  saveJob(context.folders, job);
}

function finish({ folders }: Context, resources: WorkerResources, job: Job, work: Distillation, outcome: string): true {
  const dropped = Object.values(work.dropped).reduce((sum, count) => sum + count, 0);
  resources.ledger.finishCapture(job.id, outcome, work.notes.length, dropped);
  logActivity(folders, outcome, { session: work.sessionId, notes: work.notes, dropped: work.dropped });
  removeJob(folders, job);
  return true;
}

/**
 * A prepared job advances by one part, and the result says whether it is finished. The checked answer is journalled
 * before its notes are written, so after a crash the same notes are written, and the model is not asked for others.
 */
export async function distilNextPart(
  context: Context,
  resources: WorkerResources,
  job: Job,
  work: Distillation,
  openDistiller: () => Promise<Distiller>,
): Promise<boolean> {
  if (isForgottenWhole(context, job, work)) return finish(context, resources, job, work, "forgotten");
  const projects = [work.project, ...(work.project.checkouts ?? []).map(({ project }) => project)];
  if (projects.some(({ root, mainRoot = root }) => isExcluded(context, root) || isExcluded(context, mainRoot)))
    return finish(context, resources, job, work, "excluded");
  if (work.partsDone < work.parts) {
    await ensureVault(context);
    if (!work.accepted) await askAndCheck(context, resources, job, work, await openDistiller());
    const { drafts = [], confirmations = [], retirements = [], source = "session" } = work.accepted ?? {};
    const saved = await saveInCheckouts(context, drafts, {
      source,
      project: work.project,
      branch: work.branch,
      sessionId: work.sessionId,
      day: loggedDay(context.vault, work.day),
    });
    await confirmNotes(context, work.sessionId, confirmations);
    const paths = saved.map((note) => note.path);
    const confirmed = confirmations.map(({ path }) => path);
    const others = drafts.flatMap((draft) =>
      [draft.supersedes, draft.conflicts_with, draft.amends].flatMap((id) => (id ? `${id}.md` : [])),
    );
    const openWork = await writeOutcome(context, work, [...paths, ...confirmed]);
    await settleDoubts(context, work, { confirmations, retirements });
    resources.index(context).update([...paths, ...confirmed, ...others, ...openWork]);
    Object.assign(work, {
      accepted: undefined,
      summary: work.accepted?.summary ?? work.summary,
      partsDone: work.partsDone + 1,
      notes: [...new Set([...work.notes, ...paths])],
      confirmed: [...new Set([...(work.confirmed ?? []), ...confirmed])],
    });
    saveJob(context.folders, Object.assign(job, { attempts: 0, problem: undefined }));
  }
  return work.partsDone >= work.parts && finish(context, resources, job, work, "distilled");
}
