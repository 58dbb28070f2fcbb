import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { Folders } from "../config/folders.js";
import { listFolder, makePrivateFolder, parseJsonObject, readText, removeFile, statOf } from "../core/files.js";
import { earlierLogs } from "../core/log.js";
import { DAY_MS } from "../core/time.js";
import { readClock } from "../queue/clock.js";
import { recallFolder, recallPath, watchFolder } from "../queue/recall-files.js";
import type { Topic } from "../search/topic.js";
import { auditLogPath } from "./audit-log.js";

/*
 * A file records what recall has told one session, with a JSON line for each event. Hooks of one session run at the
 * same time, so the file is only appended to. When two events claim the same note or the same turn, the earlier line
 * wins.
 */

const MEMORY_FORMAT = 1;
const KEEP_MS = 30 * DAY_MS;

export interface Briefed {
  /** The body leaves out the date and the frame. */
  body: string;
  /** These list the briefing's notes by name, and their files with the stamps that they had. */
  names: string[];
  notes: [file: string, stamp: string][];
  /** The briefing gave only the titles of these notes. */
  listed?: string[];
  /** This is the fingerprint of the branch that the briefing was made for. */
  branch?: string;
}

export type SessionEvent =
  | { event: "compacted" }
  | { event: "rules"; names: string[] }
  | { event: "attendance"; isSkipped: boolean }
  | ({ event: "briefing" } & Briefed)
  | { event: "prompt"; names: string[]; topic?: Topic; memory?: Topic }
  | { event: "action"; names: string[]; agent?: string; claim?: string }
  | { event: "file"; names: string[]; file: string; agent?: string; at: number; claim?: string };

export interface FileLimits {
  injections: number;
  cooldownMs: number;
}

export interface SessionMemory {
  /** This agent has had these notes since the last compaction. A subagent starts with none. */
  seen: Set<string>;
  /** These are fingerprints of the files that the agent has read since then, and since the topic last changed. */
  files: Set<string>;
  /** Each file read that got notes has a claim. `lastClaimAt` is the time of the last. */
  claims: string[];
  lastClaimAt: number;
  /** These are the claims of the edits, commands and failures that got notes. No limit applies to them. */
  actionClaims: Set<string>;
  briefed?: Briefed;
  listed: Set<string>;
  /** The session had these standing rules at its start. This is undefined if it has had no start. */
  rules?: string[];
  /** The topic is what the session was about at its last prompt, and `earlier` is what the next one builds on. */
  topic: Topic;
  earlier: Topic;
  /** This says whether `skip_unattended` applies. Claude Code tells that to hooks, but not to the MCP server. */
  isSkipped?: boolean;
}

export function recordSessionEvent(folders: Folders, sessionId: string | undefined, event: SessionEvent): void {
  if (!sessionId) return;
  makePrivateFolder(recallFolder(folders));
  appendFileSync(recallPath(folders, sessionId), `\n${JSON.stringify({ format: MEMORY_FORMAT, ...event })}`, {
    mode: 0o600,
  });
}

export function whyLimited(
  memory: SessionMemory,
  limits: FileLimits,
  at: number,
): "session-cap" | "cooldown" | undefined {
  if (memory.claims.length >= limits.injections) return "session-cap";
  return Math.abs(at - memory.lastClaimAt) < limits.cooldownMs ? "cooldown" : undefined;
}

export function readSessionMemory(
  folders: Folders,
  sessionId: string | undefined,
  limits: FileLimits,
  agent = "",
): SessionMemory {
  const memory: SessionMemory = {
    seen: new Set(),
    files: new Set(),
    claims: [],
    lastClaimAt: 0,
    actionClaims: new Set(),
    listed: new Set(),
    topic: [],
    earlier: [],
  };
  const seenByAgent = new Map([[agent, memory.seen]]);
  for (const line of (sessionId && readText(recallPath(folders, sessionId)))?.split("\n") ?? []) {
    const record = line && parseJsonObject(line);
    if (!record || record.format !== MEMORY_FORMAT) continue;
    const entry = record as SessionEvent;
    if (entry.event === "attendance") {
      memory.isSkipped = entry.isSkipped;
      continue;
    }
    if (entry.event === "rules") {
      memory.rules = entry.names;
      continue;
    }
    if (entry.event === "compacted") {
      seenByAgent.get("")?.clear();
      if (agent === "") memory.files.clear();
      memory.claims = [];
      continue;
    }
    const reader = ("agent" in entry && entry.agent) || "";
    const seen = seenByAgent.get(reader) ?? new Set();
    seenByAgent.set(reader, seen);
    if (entry.event === "briefing")
      Object.assign(memory, { briefed: entry, listed: new Set(agent ? [] : entry.listed) });
    if (entry.event === "prompt") Object.assign(memory, { topic: entry.topic ?? [], earlier: entry.memory ?? [] });
    if (entry.event === "prompt" && entry.topic?.length) memory.files.clear();
    if (entry.event === "action" && entry.claim) {
      if (entry.names.some((name) => seen.has(name))) continue;
      memory.actionClaims.add(entry.claim);
    }
    if (entry.event === "file") {
      if (entry.claim) {
        if (whyLimited(memory, limits, entry.at) || entry.names.some((name) => seen.has(name))) continue;
        memory.claims.push(entry.claim);
        memory.lastClaimAt = entry.at;
      }
      if (reader === agent) memory.files.add(entry.file);
    }
    for (const name of entry.names) seen.add(name);
  }
  return memory;
}

/** The result holds every note that the session or its subagents were given, even before a compaction. */
export function everRecalled(folders: Folders, sessionId: string): Set<string> {
  const lines = readText(recallPath(folders, sessionId))?.split("\n") ?? [];
  const events = lines.map((line) => (parseJsonObject(line) ?? {}) as Partial<Briefed>);
  return new Set(events.flatMap(({ names = [], listed = [] }) => [...names, ...listed]));
}

export function forgetOldSessions(folders: Folders): void {
  const { ageOf } = readClock(folders);
  const files = [recallFolder(folders), watchFolder(folders)].flatMap((folder) =>
    listFolder(folder).map((name) => join(folder, name)),
  );
  for (const path of [...files, ...earlierLogs(auditLogPath(folders))])
    if (ageOf(statOf(path)?.mtimeMs ?? 0) > KEEP_MS) removeFile(path);
}
