import type { AgentName } from "../adapter.js";

/**
 * An event says what happened in a session, in the same terms for every agent. Its texts are raw, and must be redacted
 * before use.
 */
export type EventBody =
  | { kind: "prompt"; text: string }
  | { kind: "command"; name: string; args: string }
  /** The person said this when approving or rejecting a tool call, or answering the agent's question. */
  | { kind: "comment"; text: string; isCorrection: boolean }
  | { kind: "reply"; text: string }
  | { kind: "plan"; text: string }
  /** A report is a subagent's last reply. */
  | { kind: "report"; text: string }
  | { kind: "edit"; path: string; failed: boolean; text: string }
  | { kind: "read"; path: string; failed: boolean }
  /** The person refused or interrupted a tool call, or their settings denied it. */
  | { kind: "rejection"; how: "refused" | "interrupted" | "denied"; tool: string; command?: string; path?: string }
  | { kind: "search"; path?: string }
  | { kind: "shell"; command: string; output: string; failed: boolean; byPerson?: boolean };

export type SessionEvent = EventBody & {
  /** This is the transcript entry's uuid, which a resume or a fork keeps. */
  id: string;
  time: number;
  /** The event follows from this prompt, counted from 0. The turn is -1 before the first. */
  turn: number;
  bySubagent?: boolean;
};

const PATH_IN_COMMAND = /(?<=^|[\s=])~?\/[^\s"';&|<>()]{1,500}|(?<=["'])~?\/[^"'\n]{1,500}/g;

/** The result is the path that was read or searched, or the absolute paths that a command names. */
export function pathsSeenIn(event: EventBody): string[] {
  if (event.kind === "shell" || event.kind === "rejection") return event.command?.match(PATH_IN_COMMAND) ?? [];
  return (event.kind === "search" || (event.kind === "read" && !event.failed)) && event.path ? [event.path] : [];
}

/** The facts are complete once the events have been read to the end. */
export interface SessionFacts {
  agent: AgentName;
  sessionId?: string;
  /** The launch folder comes first. */
  folders: Set<string>;
  /** The session looked at these absolute paths in a way that no event tells, which `exclude` must know. */
  otherPaths: Set<string>;
  branch?: string;
  /** The agent never records a branch, so the checkout has to tell. */
  omitsBranch?: boolean;
  /** The person named the session so, or else Claude Code did. */
  title?: string;
  /** No person was at the keyboard for any of the session. */
  unattended?: boolean;
  /** A rewind took these turns back. */
  abandonedTurns: Set<number>;
  entries: number;
  damagedLines: number;
}

export const noFacts = (agent: AgentName): SessionFacts => ({
  agent,
  folders: new Set(),
  otherPaths: new Set(),
  abandonedTurns: new Set(),
  entries: 0,
  damagedLines: 0,
});

export interface TranscriptFile {
  path: string;
  /** Reading begins at this byte, or else at the first. */
  start?: number;
  /** Reading stops here, so that two passes over a growing file agree. */
  size: number;
  modified: number;
}

export type Entry = Record<string, unknown>;

export const textOf = (value: unknown): string => (typeof value === "string" ? value : "");

/** An entry without a usable time takes the time of the one before. */
export function timeOf(entry: Entry, fallback: number): number {
  const time = Date.parse(textOf(entry.timestamp));
  return time > 0 && time < Date.UTC(9999, 0) ? time : fallback;
}
