import type { SessionEvent } from "../coding-agents/transcript/events.js";
import type { Context } from "../config/context.js";
import { redact } from "../core/redact/redact.js";
import { type Project, projectAt, type Workplace } from "../vault/project.js";
import { type Forgotten, isRuled } from "../vault/tombstones.js";
import { isEmpty, type Session, type SessionHints, summarise } from "./session.js";

function identityOf(context: Context, place: Workplace): Omit<Project, "root"> {
  const project = projectAt(context, place);
  return isRuled(context, project.name) ? { name: project.name } : project;
}

/** The session as far as it is not forgotten, or undefined when all of it is. A fork keeps what it said by itself. */
export function withoutForgotten(
  context: Context,
  forgotten: Forgotten,
  whole: Session,
  hints: SessionHints,
): Session | undefined {
  if (forgotten.hasSession(whole.id)) return undefined;
  const untilAt = (place: Workplace): number => forgotten.projectUntil(identityOf(context, place));
  // An earlier release filed the session under its launch folder.
  const until = forgotten.hasProjects ? Math.max(untilAt(whole), untilAt({ folder: whole.folder })) : 0;
  const copiedTurns = new Set<number>();
  let began = Infinity;
  const admits = (event: SessionEvent): boolean => {
    if (forgotten.hasTurn(event.id)) copiedTurns.add(event.turn);
    const isKept = whole.admits(event) && event.time > until && !copiedTurns.has(event.turn);
    if (isKept) began = Math.min(began, event.time);
    return isKept;
  };
  const session = summarise(whole.file, hints, admits);
  if (isEmpty(session) && !isEmpty(whole)) return undefined;
  const censored = (text: string | undefined): string | undefined => text && forgotten.censor(redact(text), began);
  return {
    ...session,
    title: forgotten.touches(session.id) ? undefined : censored(session.title),
    asked: censored(session.asked),
    resumed: session.resumed && { ...session.resumed, asked: censored(session.resumed.asked) },
    lastReply: censored(session.lastReply),
    censor: (text, time) => forgotten.censor(text, time),
  };
}
