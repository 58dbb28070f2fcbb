import { basename } from "node:path";
import {
  pathsSeenIn,
  type SessionEvent,
  type SessionFacts,
  type TranscriptFile,
} from "../coding-agents/transcript/events.js";
import { readTranscript } from "../coding-agents/transcript/read.js";
import type { Repository } from "../core/repository.js";
import { safeSessionId } from "../queue/session-marks.js";

/** The arguments of these commands set up Claude Code rather than ask for anything. */
const HOUSEKEEPING =
  /^\/(?:model|effort|rename|resume|theme|compact|add-dir|config|mcp|plugin|permissions|export|login|color|fast)$/;

const BREAK_MS = 4 * 3_600_000;

/** The texts of this summary are raw, and must be redacted before use. */
export interface Session extends SessionFacts {
  id: string;
  file: TranscriptFile;
  /** The session was launched in this folder. */
  folder: string;
  /** This is the repository that was worked on most, as it was then. `admit` sets this and `checkouts`. */
  repository?: Repository;
  /**
   * These are all the checkouts that were worked on. An undefined one is the launch folder, if that is not a
   * repository.
   */
  checkouts?: (Repository | undefined)[];
  /** This is the top of the launch folder's checkout, as it was then. */
  launchRoot?: string;
  /** This is true when any entry was read as a request or a report, whether or not it is captured. */
  hasTurns: boolean;
  exchanges: number;
  firstPrompt?: string;
  /** This is the first request that was not taken back. It may be a command's arguments. */
  asked?: string;
  /** The session was taken up again after a long break with this request. It was last active at `after` before that. */
  resumed?: { asked?: string; after: number };
  lastReply?: string;
  filesEdited: string[];
  /** These are the paths that the session read or searched, and the absolute paths that its commands name. */
  pathsSeen: string[];
  lastActive: number;
  /** An event passes if it may be captured. */
  admits: (event: SessionEvent) => boolean;
  /** The censor takes what was forgotten out of a redacted text that was said at `time`. */
  censor?: (text: string, time: number) => string;
}

export interface SessionHints {
  sessionId?: string;
  cwd?: string;
}

export function requestOf(event: SessionEvent): string | undefined {
  if (event.kind === "prompt") return event.text;
  return event.kind === "command" && event.args && !HOUSEKEEPING.test(event.name)
    ? `${event.name} ${event.args}`
    : undefined;
}

/** The summary takes one pass over the transcript, and keeps no more than a few texts in memory. */
export function summarise(
  file: TranscriptFile,
  hints: SessionHints = {},
  admits: Session["admits"] = () => true,
): Session {
  const { events, facts } = readTranscript(file);
  const edited = new Set<string>();
  const seen = new Set<string>();
  const requests: { turn: number; text: string }[] = [];
  let hasTurns = false;
  let exchanges = 0;
  let firstPrompt: string | undefined;
  let lastReply: { turn: number; text: string } | undefined;
  let lastActive = 0;
  let resumed: { turn: number; asked: string; after: number } | undefined;
  let hidesSomething = false;
  for (const event of events) {
    hasTurns ||= event.kind === "prompt" || event.kind === "command" || event.kind === "report";
    const isAdmitted = admits(event);
    hidesSomething ||= !isAdmitted || (event.kind === "prompt" && /<private/i.test(event.text));
    if (!isAdmitted) continue;
    const request = requestOf(event);
    // Only a run of rewinds at the very start makes a later request the first.
    if (request && requests.length < 20) requests.push({ turn: event.turn, text: request });
    if (request && lastActive > 0 && event.time - lastActive > BREAK_MS)
      resumed = { turn: event.turn, asked: request, after: lastActive };
    if (request || event.kind !== "command") lastActive = Math.max(lastActive, event.time);
    if (event.kind === "prompt") {
      exchanges++;
      firstPrompt ??= event.text;
    } else if (event.kind === "reply") lastReply = event;
    else if (event.kind === "edit" && !event.failed) edited.add(event.path);
    else for (const path of pathsSeenIn(event)) seen.add(path);
  }
  const isKept = ({ turn }: { turn: number }): boolean => !facts.abandonedTurns.has(turn);
  return {
    ...facts,
    id: safeSessionId(hints.sessionId ?? facts.sessionId ?? basename(file.path, ".jsonl")),
    file,
    folder: facts.folders.values().next().value ?? hints.cwd ?? "",
    hasTurns,
    exchanges,
    firstPrompt,
    // Claude Code made the title from all that was said, so it may tell what must be left out.
    title: hidesSomething || (requests[0] && !isKept(requests[0])) ? undefined : facts.title,
    asked: requests.find(isKept)?.text,
    resumed: resumed && isKept(resumed) ? resumed : undefined,
    lastReply: lastReply && isKept(lastReply) ? lastReply.text : undefined,
    filesEdited: [...edited].sort(),
    pathsSeen: [...new Set([...seen, ...facts.otherPaths])],
    lastActive: lastActive || file.modified,
    admits,
  };
}

export const isEmpty = (session: Session): boolean =>
  !session.asked && session.exchanges + session.filesEdited.length === 0;

/** The transcript is read again, without what was rewound or switched off. */
export function* keptEvents(
  session: Session,
  wanted = (_event: SessionEvent): boolean => true,
): Generator<SessionEvent> {
  for (const event of readTranscript(session.file).events) {
    if (session.admits(event) && !session.abandonedTurns.has(event.turn) && wanted(event)) yield event;
  }
}
