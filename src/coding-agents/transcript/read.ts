import { MementoError } from "../../core/errors.js";
import { LIMITS, tooLarge } from "../../core/limits.js";
import { readClaudeCode } from "../claude/transcript.js";
import { isCodexRollout, readCodex } from "../codex/transcript.js";
import type { SessionEvent, SessionFacts, TranscriptFile } from "./events.js";
import { transcriptFile } from "./file.js";
import { firstEntry } from "./json-lines.js";

export function openTranscript(path: string): TranscriptFile {
  const file = transcriptFile(path);
  if (!file) throw new MementoError("not-found", `There is no transcript at ${path}`, "Name a session's .jsonl file.");
  if (file.size > LIMITS.transcriptBytes) throw tooLarge(path, LIMITS.transcriptBytes, "Split it at a line break.");
  return file;
}

/**
 * The file may be a Claude Code transcript or a Codex rollout. Its events are streamed, and include those of Claude
 * Code's subagents.
 */
export function readTranscript(file: TranscriptFile): { events: Iterable<SessionEvent>; facts: SessionFacts } {
  const agent = isCodexRollout(firstEntry(file)) ? "codex" : "claude";
  const facts: SessionFacts = { agent, folders: new Set(), abandonedTurns: new Set(), entries: 0, damagedLines: 0 };
  return { events: (agent === "codex" ? readCodex : readClaudeCode)(file, facts), facts };
}
