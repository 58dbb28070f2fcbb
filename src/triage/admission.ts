import { PROMPT_OPENING } from "../agents/prompt-opening.js";
import type { TranscriptFile } from "../coding-agents/transcript/events.js";
import { holdsUnreadConversation, UnrecognisedTranscript } from "../coding-agents/transcript/unrecognised.js";
import type { Context } from "../config/context.js";
import { expandPath } from "../config/folders.js";
import { fallsInPause, isAnyExcluded, isModelFolder } from "../config/off-switches.js";
import { inMainCheckouts } from "../core/nested-repositories.js";
import type { Repository } from "../core/repository.js";
import { seenCheckouts } from "../queue/session-checkouts.js";
import { offUntil } from "../queue/session-marks.js";
import { readForgotten } from "../vault/tombstones.js";
import { withCheckouts } from "./find-checkouts.js";
import { offSpans } from "./paused-spans.js";
import { isEmpty, type Session, type SessionHints, summarise } from "./session.js";
import { withoutForgotten } from "./without-forgotten.js";

export type Refusal = "empty" | "switched off" | "forgotten" | "excluded" | "unattended" | "Memento's own";

/** A session that went into an excluded folder talks about it too. */
function touchesExcluded(context: Context, session: Session, seen: Repository[]): boolean {
  const places = [session.folder, ...session.folders, ...session.filesEdited, ...session.pathsSeen]
    .filter((place) => /^~?\//.test(place))
    .map((place) => expandPath(place, context.folders.home))
    .flatMap((place) => [place, ...inMainCheckouts(place, seen)]);
  return isAnyExcluded(context, places);
}

function refusalOf(context: Context, session: Session, seen: Repository[]): Refusal | undefined {
  if (isEmpty(session)) return "empty";
  if (session.firstPrompt?.startsWith(PROMPT_OPENING) || isModelFolder(context.folders, session.folder))
    return "Memento's own";
  if (session.unattended && context.settings.skip_unattended) return "unattended";
  return touchesExcluded(context, session, seen) ? "excluded" : undefined;
}

/**
 * The session is read without what was forgotten or said with Memento off. A refusal means that it may not be captured
 * at all. A transcript in an unknown format throws.
 */
export function admit(
  context: Context,
  file: TranscriptFile,
  hints: SessionHints,
): { session: Session; refusal?: Refusal } {
  const pauses = offSpans(context.folders, file);
  let withheld = false;
  const forgotten = readForgotten(context.vault);
  let meetsForgotten = false;
  const readAfter = (start: number): Session =>
    summarise(file, hints, ({ id, time }) => {
      meetsForgotten ||= time <= forgotten.latest || forgotten.hasTurn(id);
      const isOff = time <= start || fallsInPause(pauses, time);
      withheld ||= isOff;
      return !isOff;
    });
  let session = readAfter(hints.sessionId ? offUntil(context.folders, hints.sessionId) : 0);
  const start = hints.sessionId ? 0 : offUntil(context.folders, session.id);
  if (start > 0) session = readAfter(start);
  const seen = seenCheckouts(context.folders, hints.sessionId ?? session.id);
  if (!session.hasTurns && holdsUnreadConversation(file, session.agent)) {
    if (forgotten.hasSession(session.id)) return { session, refusal: "forgotten" };
    if (touchesExcluded(context, session, seen)) return { session, refusal: "excluded" };
    if (offUntil(context.folders, session.id) >= file.modified) return { session, refusal: "switched off" };
    throw new UnrecognisedTranscript(session.agent);
  }
  session = withCheckouts(context, session, seen);
  // Most sessions began after every forgetting, and need no second reading.
  const remembered =
    meetsForgotten || forgotten.hasSession(session.id) ? withoutForgotten(context, forgotten, session, hints) : session;
  if (!remembered) return { session, refusal: "forgotten" };
  const refusal = refusalOf(context, session, seen) ?? refusalOf(context, remembered, seen);
  return {
    session: remembered === session ? session : withCheckouts(context, remembered, seen),
    refusal: refusal === "empty" && withheld ? "switched off" : refusal,
  };
}
