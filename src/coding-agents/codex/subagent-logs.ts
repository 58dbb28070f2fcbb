import { dirname, join } from "node:path";
import { listFolder } from "../../core/files.js";
import { DAY_MS } from "../../core/time.js";
import type { TranscriptFile } from "../transcript/events.js";
import { transcriptFile } from "../transcript/file.js";
import { readLines } from "../transcript/json-lines.js";
import { isSpawned, openingOf } from "./transcript.js";

/** A rollout names the threads that it spawned in an event or a tool's result, by a key that depends on the version. */
const SPAWNED = /"(?:agent_thread_id|new_thread_id|receiver_thread_ids|agent_id)\\?":\[?\\?"([\da-f-]{36})/g;

/** An id begins with the time of its making, which gives its folder to within a time zone. Archived ones share a folder. */
function foldersOf(id: string, beside: string): Set<string> {
  const made = Number.parseInt(id.replace("-", "").slice(0, 12), 16) || 0;
  const days = [-DAY_MS, 0, DAY_MS].map((shift) => new Date(made + shift).toISOString().slice(0, 10).split("-"));
  return new Set([beside, ...days.map((day) => join(beside, "../../..", ...day))]);
}

/** The logs lie among the sessions. They include those of the subagents' own subagents. */
export function* subagentLogs(file: TranscriptFile, known = new Set<string>()): Generator<TranscriptFile> {
  for (const line of readLines(file)) {
    for (const [, id = ""] of line?.matchAll(SPAWNED) ?? []) {
      if (known.has(id) || file.path.includes(id)) continue;
      known.add(id);
      for (const folder of foldersOf(id, dirname(file.path))) {
        for (const name of listFolder(folder)) {
          const log = name.includes(id) && transcriptFile(join(folder, name));
          if (!log || !isSpawned(openingOf(log.path))) continue;
          yield log;
          yield* subagentLogs(log, known);
        }
      }
    }
  }
}
