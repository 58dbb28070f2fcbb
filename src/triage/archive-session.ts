import { isExpired, writeArchive } from "../archive/store.js";
import type { Turn } from "../archive/turns.js";
import type { Context } from "../config/context.js";
import { redact } from "../core/redact/redact.js";
import type { Project } from "../vault/project.js";
import { describeEvent, type Scope } from "./describe-event.js";
import { keptEvents, requestOf, type Session } from "./session.js";
import { askedOf, branchOf, outcomeOf } from "./session-summary.js";

/** An agent can work for hours on one prompt. Past this, its turn goes on in the next. */
const MAX_TURN_CHARS = 40_000;

function summarised(turn: Omit<Turn, "summary">, asked: string | undefined): Turn {
  const lastReply = turn.passages.findLast(({ speaker }) => speaker === "assistant" || speaker === "subagent")?.text;
  const summary = [askedOf({ asked }), outcomeOf({ lastReply })].filter(Boolean).join(" → ");
  return { ...turn, summary: summary || askedOf({ asked: turn.passages[0]?.text }) };
}

function* turnsOf(session: Session, scope: Scope): Generator<Turn> {
  let turn: (Omit<Turn, "summary"> & { source: number }) | undefined;
  let asked: string | undefined;
  let size = 0;
  const finish = ({ id, time, passages }: Omit<Turn, "summary">): Turn => summarised({ id, time, passages }, asked);
  for (const event of keptEvents(session)) {
    const [speaker, text] = describeEvent(event, scope);
    if (!text) continue;
    const isRequest = requestOf(event) !== undefined;
    // Subagents' own logs are read last, so their work can belong to an earlier prompt.
    const isElsewhere = event.bySubagent && event.turn !== turn?.source;
    if (!turn || isRequest || isElsewhere || size > MAX_TURN_CHARS) {
      if (turn) yield finish(turn);
      if (isRequest || isElsewhere) asked = isRequest ? text : undefined;
      turn = { id: event.id, time: event.time, passages: [], source: event.turn };
      size = 0;
    }
    turn.passages.push({ speaker, text, time: event.time });
    size += text.length;
  }
  if (turn) yield finish(turn);
}

/**
 * The archive keeps the session's redacted turns, which outlive the transcript that Claude Code deletes after 30 days.
 */
export function archiveSession(context: Context, session: Session, project: Project): void {
  const { settings } = context;
  if (!settings.conversation_archive || isExpired(context, session.lastActive)) return;
  const about = {
    id: session.id,
    agent: session.agent,
    project: project.name,
    branch: branchOf(session),
    folder: redact(session.folder),
  };
  const scope = { settings, root: project.root, censor: session.censor };
  writeArchive(context, about, turnsOf(session, scope), session.lastActive);
}
