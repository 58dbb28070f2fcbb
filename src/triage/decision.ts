import { isAnsweredByNotes } from "../agents/answered-by-notes.js";
import type { DigestPart } from "../agents/digest-part.js";
import type { SessionEvent } from "../coding-agents/transcript/events.js";
import type { Context } from "../config/context.js";
import { redact } from "../core/redact/redact.js";
import { plural } from "../core/text.js";
import type { NoteIndex } from "../search/note-index.js";
import type { Project } from "../vault/project.js";
import { buildDigest } from "./digest.js";
import { keptEvents, requestOf, type Session } from "./session.js";
import { Significance } from "./significance.js";

/** More questions than this, or longer ones, are not looked up one by one. */
const MAX_QUESTIONS = 100;
const MAX_QUESTION_CHARS = 400;

export interface Decision {
  /** This judges the session as a whole. */
  substantial: boolean;
  reasons: string[];
  newEntries: Set<string>;
  /** The session's beginning was captured before. */
  isContinuation: boolean;
  /** This says why no model is needed, if none is. */
  skipped?: "not substantial" | "nothing new" | "already answered";
  /** The transcript is read once more, so that no more than a part is in memory. */
  digest(): Iterable<DigestPart>;
}

export interface Knowledge {
  project: Project;
  isCaptured(event: SessionEvent): boolean;
  index(): NoteIndex;
}

function shortfall({ settings }: Context, session: Session): string {
  const exchanges = `${plural(session.exchanges, "exchange")} of ${settings.exchange_threshold}`;
  const files = `${plural(session.filesEdited.length, "file")} edited of ${settings.file_count_threshold}`;
  return `only ${exchanges}, ${files}, no notable file and no signal`;
}

/**
 * The decision says whether a session's new entries go to the distiller, and why. `force` distils them whatever they
 * are.
 */
export function decideCapture(context: Context, session: Session, known: Knowledge, force = false): Decision {
  const { settings } = context;
  const whole = new Significance(settings, known.project.root);
  const fresh = new Significance(settings, known.project.root);
  const newEntries = new Set<string>();
  let questions: string[] | undefined = [];
  let hasNewWords = false;
  let isContinuation = false;
  for (const event of keptEvents(session)) {
    whole.add(event);
    if (known.isCaptured(event)) {
      isContinuation = true;
      continue;
    }
    fresh.add(event);
    newEntries.add(event.id);
    const request = requestOf(event);
    hasNewWords ||= request !== undefined || event.kind !== "command";
    if (request && questions && questions.length < MAX_QUESTIONS && request.length < MAX_QUESTION_CHARS)
      questions.push(redact(request));
    else if (request) questions = undefined;
  }

  const reasons = whole.reasons();
  const substantial = reasons.length > 0;
  const whySkipped = (): Decision["skipped"] => {
    if (!hasNewWords) return "nothing new";
    if (force) return undefined;
    if (!substantial || (fresh.reasons().length === 0 && !fresh.isSequel)) return "not substantial";
    if (fresh.hasEdits || fresh.hasSignals || !questions) return undefined;
    return isAnsweredByNotes(context.vault, known.index(), known.project.name, questions)
      ? "already answered"
      : undefined;
  };
  return {
    substantial,
    reasons: substantial ? reasons : [shortfall(context, session)],
    newEntries,
    isContinuation,
    skipped: whySkipped(),
    digest: () =>
      buildDigest(
        keptEvents(session, (event) => newEntries.has(event.id)),
        { settings, root: known.project.root, censor: session.censor },
      ),
  };
}
