import { dirname, join } from "node:path";
import { listFolder } from "../../core/files.js";
import { type TranscriptFile, textOf } from "../transcript/events.js";
import { transcriptFile } from "../transcript/file.js";
import { firstEntry, readLines } from "../transcript/json-lines.js";

const FINISHED_SUBAGENT = /(?<="agentId":")[\w-]+/g;

/**
 * The logs of subagents, and of theirs, lie in a folder that is named after the session. A session that falls back to
 * another model takes a new id and does not record it, so that folder is known only by a log in it.
 */
export function subagentLogs(file: TranscriptFile): TranscriptFile[] {
  const chats = dirname(file.path);
  const folders = new Set([textOf(firstEntry(file)?.sessionId).replace(/[^\w-]/g, "_")].filter(Boolean));
  for (const line of readLines(file)) {
    for (const id of line?.match(FINISHED_SUBAGENT) ?? []) {
      const hasLog = (folder: string): unknown => transcriptFile(join(chats, folder, `${id}.jsonl`));
      const folder = [...folders].find(hasLog) ?? listFolder(chats).find((name) => !name.includes(".") && hasLog(name));
      if (folder) folders.add(folder);
    }
  }
  return [...folders].flatMap((folder) =>
    listFolder(join(chats, folder))
      .sort()
      .flatMap((name) => (name.endsWith(".jsonl") && transcriptFile(join(chats, folder, name))) || []),
  );
}
