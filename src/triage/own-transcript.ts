import type { SessionEvent, TranscriptFile } from "../coding-agents/transcript/events.js";
import { readTranscript } from "../coding-agents/transcript/read.js";
import type { Context } from "../config/context.js";
import { describeEvent } from "./describe-event.js";
import { listEveryHistory, sessionIdOf } from "./history.js";

/** This reads a session from the agent's own file. */
export interface OwnTranscript {
  /** The result lists the id of each turn's first entry. */
  turns(): string[];
  /** The texts are redacted, as the archive would hold them. */
  texts(): Iterable<string>;
}

/** The result lists the agents' own files for these sessions. */
export function transcriptsOf(context: Context, sessions: string[]): TranscriptFile[] {
  const files = sessions.length > 0 ? listEveryHistory(context) : [];
  const ids = new Set(sessions);
  return files.filter((file) => ids.has(sessionIdOf(file)));
}

/** The transcript holds more than the archive does when that is off, or the session has not ended. */
export function ownTranscript(context: Context, sessionId: string): OwnTranscript | undefined {
  const files = transcriptsOf(context, [sessionId]);
  function* events(): Generator<SessionEvent> {
    for (const file of files) yield* readTranscript(file).events;
  }
  if (files.length === 0) return undefined;
  return {
    turns() {
      const firsts = new Map<number, string>();
      for (const { turn, id } of events()) if (!firsts.has(turn)) firsts.set(turn, id);
      return [...firsts.values()];
    },
    *texts() {
      for (const event of events()) yield describeEvent(event, { settings: context.settings, root: "/" })[1] ?? "";
    },
  };
}
