import { MementoError } from "../../core/errors.js";
import { LIMITS, tooLarge } from "../../core/limits.js";
import { adapterOf } from "../adapters.js";
import { noFacts, type SessionEvent, type SessionFacts, type TranscriptFile } from "./events.js";
import { transcriptFile } from "./file.js";

export function openTranscript(path: string): TranscriptFile {
  const file = transcriptFile(path);
  if (!file) throw new MementoError("not-found", `There is no transcript at ${path}`, "Name a session's .jsonl file.");
  if (file.size > LIMITS.transcriptBytes) throw tooLarge(path, LIMITS.transcriptBytes, "Split it at a line break.");
  return file;
}

/** The file may be any agent's. Its events are streamed, and include those of Claude Code's subagents. */
export function readTranscript(file: TranscriptFile): { events: Iterable<SessionEvent>; facts: SessionFacts } {
  const { name, transcript } = adapterOf(file);
  const facts = noFacts(name);
  return { events: transcript.read(file, facts), facts };
}
