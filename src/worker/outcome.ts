import type { DigestPart } from "../agents/digest-part.js";
import { findInventedLiteral, type Sources } from "../agents/invented-literals.js";
import { checkOutcome } from "../agents/outcome/check.js";
import type { Earlier } from "../agents/outcome/fields.js";
import { branchFate } from "../checkout/branch-presence.js";
import type { Context } from "../config/context.js";
import { redact } from "../core/redact/redact.js";
import { changeOpenWork, itemsFor, OPEN_FOR_MS, type OpenWork, openWorkAt } from "../notes/left-open.js";
import type { Distillation, Job } from "../queue/jobs.js";
import type { NoteIndex } from "../search/note-index.js";
import { earlierSummary, summariseLine } from "../triage/summarised-line.js";

/* The outcome of a session is what it achieved, for its line, and what it left open on its branch. */

type About = Pick<Distillation, "sessionId" | "project" | "branch" | "isContinuation" | "summary">;

export interface Before {
  earlier: Earlier;
  /** This is undefined if the session is too old to change the branch's open work. */
  openWork?: OpenWork;
  /** The part ended at this time. */
  time: number;
}

export function beforePart(context: Context, index: NoteIndex, work: About, part: DigestPart): Before {
  const time = part.passages.reduce((latest, passage) => Math.max(latest, passage.time), 0);
  const openWork = openWorkAt(context, index, { project: work.project.name, branch: work.branch }, time);
  const summary = work.summary ?? (work.isContinuation ? earlierSummary(context, work.sessionId) : undefined);
  const textsOf = (list: { text: string }[] = []): string[] => [...new Set(list.map(({ text }) => redact(text)))];
  return { earlier: { summary, open: textsOf(openWork?.items), saved: textsOf(openWork?.saved) }, openWork, time };
}

/** The result is journalled with the part's notes. */
export function acceptOutcome(
  context: Context,
  job: Job,
  work: Distillation,
  { earlier, openWork, time }: Before,
  said: { answer: Record<string, unknown>; part: DigestPart; sources: () => Sources },
): Pick<NonNullable<Distillation["accepted"]>, "summary" | "openWork"> {
  let known: Sources | undefined;
  const { summary, open, isSavedWorkDone } = checkOutcome(
    said.answer,
    (text) => {
      known ??= said.sources();
      const texts = [...known.texts, earlier.summary ?? "", ...earlier.open, ...earlier.saved];
      return findInventedLiteral(text, { ...known, texts }) !== undefined;
    },
    earlier.open,
  );
  const isHistory = job.trigger === "import" && Date.now() - time > OPEN_FOR_MS;
  if (!open || !openWork || isHistory) return { summary };

  const { sessionId: session, project, branch } = work;
  const fate = open.length > 0 ? branchFate(context, project, branch) : undefined;
  if (job.trigger === "import" && fate === "absent") return { summary };
  // The session that saves its work with /start-fresh goes on for a moment, and has not finished it.
  const wasTakenUp = (since: number): boolean =>
    said.part.passages.some((passage) => passage.speaker === "user" && passage.time > since);
  const finished = openWork.saved.filter((note) => isSavedWorkDone && note.isWhole && wasTakenUp(note.time));
  return {
    summary,
    openWork: {
      project: project.name,
      branch,
      session,
      source: job.trigger === "import" ? "import" : "session",
      time,
      hadBranch: fate === "present" || fate === "merged",
      items: itemsFor(open, openWork.items, session, time, said.part.passages.map(({ text }) => text).join("\n")),
      replaces: openWork.lists,
      finishes: finished.map(({ path, fingerprint }) => ({ path, fingerprint })),
    },
  };
}

/** `notes` are the paths that the part wrote or confirmed. The result has the other paths that changed. */
export async function writeOutcome(context: Context, work: Distillation, notes: string[]): Promise<string[]> {
  const { sessionId: id, day, project, accepted } = work;
  if (day) await summariseLine(context, project, { id, day }, accepted?.summary, notes);
  if (!accepted?.openWork) return [];
  const { list, gone } = await changeOpenWork(context, accepted.openWork);
  return list ? [list, ...gone] : gone;
}
