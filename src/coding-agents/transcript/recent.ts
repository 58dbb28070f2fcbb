import type { AgentName, TranscriptFormat } from "../adapter.js";
import { noFacts, type SessionEvent } from "./events.js";
import { transcriptFile } from "./file.js";

/* Hooks read only the end of a transcript, so that their cost depends on the last turn and not on the session. */

export const LAST_TURN = { bytes: 384 * 1024, files: 8 };

/** This is the agent's last reply and the files that it edited most recently. Both are raw, and may be empty. */
export interface LastTurn {
  reply: string;
  filesEdited: string[];
}

export interface Prompt {
  /** This is the transcript entry's id, which a fork keeps. */
  id: string;
  time: number;
  /** The text is raw, and must be redacted before use. */
  text: string;
  unattended: boolean;
}

/** The positions are in bytes. Without `from`, a stretch reaches back to the last turn that ended with a reply. */
export interface Stretch {
  from?: number;
  to: number;
}

/** An agent whose reader can begin at any line needs no other code to read the end of a transcript. */
export function readingTheEnd(
  agent: AgentName,
  read: TranscriptFormat["read"],
): Pick<TranscriptFormat, "latestPrompts" | "lastTurn"> {
  function eventsIn(path: string, start: number, size: number): SessionEvent[] {
    const facts = noFacts(agent);
    const events = [...read({ path, start, size, modified: Date.now() }, facts)];
    return events.filter(({ turn }) => !facts.abandonedTurns.has(turn));
  }
  return {
    latestPrompts(path, { from, to }, maxBytes = Infinity) {
      if (to - (from ?? 0) > maxBytes) return undefined;
      // Only the opening tells whether a person or another agent gives the prompts.
      const opening = noFacts(agent);
      const [first] = read({ path, size: to, modified: Date.now() }, opening);
      if (first?.kind === "report") return [];
      const unattended = opening.unattended === true;
      const prompts = eventsIn(path, from ?? 0, to).flatMap((event) =>
        event.kind === "prompt" ? { id: event.id, time: event.time, text: event.text, unattended } : [],
      );
      return from === undefined ? prompts.slice(-1) : prompts;
    },
    lastTurn(path) {
      const size = (path && transcriptFile(path)?.size) || 0;
      const events = path && size > 0 ? eventsIn(path, Math.max(0, size - LAST_TURN.bytes), size).reverse() : [];
      const edited = events.flatMap((event) => (event.kind === "edit" && !event.failed ? event.path : []));
      return {
        reply: events.find((event) => event.kind === "reply")?.text ?? "",
        filesEdited: [...new Set(edited)].slice(0, LAST_TURN.files),
      };
    },
  };
}
