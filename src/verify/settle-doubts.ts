import { Checkout } from "../checkout/checkout.js";
import { mayRead } from "../checkout/readable.js";
import type { Context } from "../config/context.js";
import { errorCode } from "../core/errors.js";
import { redact } from "../core/redact/redact.js";
import { isFromWrongClock, MINUTE_MS } from "../core/time.js";
import { archiveNotes } from "../upkeep/archive.js";
import { type Retirement, restoredOn, retirementReason } from "../vault/archive-mark.js";
import { markNote, type NoteConfirmation } from "../vault/beliefs.js";
import { isDoubtedOnlyByCode, withDoubtsSettled } from "../vault/doubts.js";
import { parseFrontmatter } from "../vault/frontmatter.js";
import { type Note, readNotes, readNoteText } from "../vault/note.js";
import { stemOf } from "../vault/paths.js";
import type { Project } from "../vault/project.js";
import { readForgotten } from "../vault/tombstones.js";
import { writeVault } from "../vault/writer.js";
import { parseVerifiedAt, VERIFIED_AT } from "./verified-at.js";

/** A session may speak of a change a little before it commits it. */
const LEEWAY_MS = 60 * MINUTE_MS;

/** Words from before the code changed, as an import brings, say nothing about the doubt. */
function isAnswerTo(context: Context, { root }: Project, note: Note, time: number): boolean {
  const { doubtfulSince: since = 0 } = note;
  if (time + LEEWAY_MS >= since || isFromWrongClock(since)) return true;
  // The doubt may have been raised long after the commit that caused it.
  const verifiedAt = parseVerifiedAt(parseFrontmatter(readNoteText(context.vault, note.path)).properties[VERIFIED_AT]);
  if (!verifiedAt?.commit || verifiedAt.isUncommitted || !mayRead(context, root)) return false;
  try {
    const commit = new Checkout(root, context.env).inHand().history?.commits.find(verifiedAt.commit);
    return commit !== undefined && time + LEEWAY_MS >= commit.time;
  } catch (error) {
    if (errorCode(error)) return false;
    throw error;
  }
}

/**
 * The notes that a session confirmed lose their doubts about the code, and those that it retired go to the archive. Doing
 * it again changes nothing. The caller commits.
 */
export async function settleDoubts(
  context: Context,
  { sessionId, project }: { sessionId: string; project: Project },
  { confirmations, retirements }: { confirmations: NoteConfirmation[]; retirements: Retirement[] },
): Promise<void> {
  const { vault } = context;
  const isAnswer = ({ path, time }: { path: string; time: number }): boolean =>
    readNotes(vault, [path]).some((note) => note.doubts.length > 0 && isAnswerTo(context, project, note, time));
  const settled = [...new Set(confirmations.filter(isAnswer).map(({ path }) => path))];
  const retired = retirements.filter(isAnswer).filter(({ path }, at, all) => {
    const text = readNoteText(vault, path);
    const isFirst = all.findIndex((other) => other.path === path) === at;
    // A person who brought the note back has had the last word on it.
    return isFirst && !settled.includes(path) && isDoubtedOnlyByCode(text) && restoredOn(text) === undefined;
  });
  if (settled.length + retired.length === 0 || readForgotten(vault).hasSession(sessionId)) return;
  if (settled.length > 0) {
    await writeVault(context, (writer) => {
      writer.describe(`Settle the doubts about ${settled.map(stemOf).join(", ")}`);
      for (const path of settled) markNote(writer, path, withDoubtsSettled);
    });
  }
  if (retired.length === 0) return;
  const notes = retired.map(({ path, quote }) => ({ path, reason: retirementReason(sessionId, redact(quote)) }));
  await archiveNotes(context, notes);
}
