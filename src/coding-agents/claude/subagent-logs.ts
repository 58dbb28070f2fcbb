import { basename, dirname, join } from "node:path";
import { listFolder } from "../../core/files.js";
import type { TranscriptFile } from "../transcript/events.js";
import { transcriptFile } from "../transcript/file.js";
import { firstEntry } from "../transcript/json-lines.js";

export const isSubagentLog = (path: string): boolean => /^agent-.*\.jsonl$/.test(basename(path));

/** These logs lie in `<session id>/subagents/`, at any depth. */
export function nestedLogs(transcript: string): TranscriptFile[] {
  const collect = (folder: string): TranscriptFile[] =>
    listFolder(folder)
      .sort()
      .flatMap((name) =>
        isSubagentLog(name) ? (transcriptFile(join(folder, name)) ?? []) : collect(join(folder, name)),
      );
  return collect(join(transcript.replace(/\.jsonl$/, ""), "subagents"));
}

/** Claude Code 2.0 wrote subagents' logs beside the sessions, each naming its parent inside. */
export function siblingLogs(transcript: string, sessionId: string): TranscriptFile[] {
  if (isSubagentLog(transcript)) return [];
  return listFolder(dirname(transcript))
    .filter(isSubagentLog)
    .sort()
    .flatMap((name) => transcriptFile(join(dirname(transcript), name)) ?? [])
    .filter((log) => firstEntry(log)?.sessionId === sessionId);
}
