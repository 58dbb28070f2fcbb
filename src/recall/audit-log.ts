import { join } from "node:path";
import type { Folders } from "../config/folders.js";
import { appendLog, earlierLogs, readLog } from "../core/log.js";
import { redact } from "../core/redact/redact.js";
import { cut, oneLine } from "../core/text.js";
import type { Answer, Verdict } from "./answer.js";
import { nameOf } from "./frame.js";

const ABOUT_CHARS = 120;
const REDACTED_CHARS = 600;
const LOGGED_NOTES = 5;

export interface AuditEntry {
  at: string;
  hook: "session-start" | "prompt" | "tool";
  session?: string;
  action: "inject" | "abstain";
  reason: string;
  /** This is the start of the prompt, the file's path, or the kind of action with the trigger that matched. */
  about?: string;
  chars: number;
  notes: {
    path: string;
    verdict: Verdict;
    score?: number;
    confidence?: number;
    closeness?: number;
    situation?: string;
  }[];
}

export const auditLogPath = (folders: Folders): string => join(folders.state, "logs", "recall.jsonl");

export const rounded = (value: number | undefined): number | undefined => value && Math.round(value * 1000) / 1000;

/** Only the start is redacted, for speed. It ends at a space, since half a secret matches no rule. */
function startOf(text: string): string {
  const start = text.length > REDACTED_CHARS ? text.slice(0, text.lastIndexOf(" ", REDACTED_CHARS) + 1) : text;
  return cut(oneLine(redact(start)), ABOUT_CHARS);
}

/** Only a file's path comes from outside the index, which is redacted already. */
const redactSituation = (situation: string): string =>
  /^(?:read|edit) /.test(situation) ? redact(situation) : situation;

export function audit(
  folders: Folders,
  { hook, session, about }: Pick<AuditEntry, "hook" | "session" | "about">,
  { text, reason, considered }: Answer,
): void {
  const entry: Omit<AuditEntry, "at"> = {
    hook,
    session: session && (/^[\da-f]{8}(?:-[\da-f]{4,12}){4}$/.test(session) ? session : startOf(session)),
    action: text ? "inject" : "abstain",
    reason,
    about: about && startOf(about),
    chars: text.length,
    notes: considered
      .filter(({ verdict }, place) => verdict === "injected" || place < LOGGED_NOTES)
      .map((note) => ({
        path: nameOf(note),
        verdict: note.verdict,
        score: rounded(note.score),
        confidence: rounded(note.confidence),
        closeness: rounded(note.closeness),
        situation: note.verdict === "injected" ? note.situation && redactSituation(note.situation) : undefined,
      })),
  };
  // `status` counts a month, however often a busy log rotates.
  appendLog(auditLogPath(folders), entry, { keepsAll: true });
}

/** The oldest entry comes first. */
export function readAudit(folders: Folders, earlier: string[] = []): AuditEntry[] {
  const entries = readLog(auditLogPath(folders), earlier);
  return entries.filter((entry) => Array.isArray(entry.notes)) as unknown as AuditEntry[];
}

export const readAuditSince = (folders: Folders, since: number): AuditEntry[] =>
  readAudit(folders, earlierLogs(auditLogPath(folders))).filter(({ at }) => Date.parse(at) >= since);
