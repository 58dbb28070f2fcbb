import { join } from "node:path";
import type { Folders } from "../config/folders.js";
import { listFolder, parseJsonObject, readText, statOf } from "../core/files.js";
import { recallFolder } from "../queue/recall-files.js";
import { readAudit } from "./audit-log.js";

/** The map gives, by path, the time when recall last gave each note to a session on this machine. */
export function lastRecalls(folders: Folders): Map<string, number> {
  const times = new Map<string, number>();
  for (const { at, notes } of readAudit(folders)) {
    for (const { path, verdict } of notes) if (verdict === "injected") times.set(path, Date.parse(at));
  }
  // A busy log rolls over within weeks. The sessions' own records last a month, and tell the time less exactly.
  const logged = new Set(times.keys());
  for (const name of listFolder(recallFolder(folders))) {
    const file = join(recallFolder(folders), name);
    const time = statOf(file)?.mtimeMs ?? 0;
    for (const line of readText(file)?.split("\n") ?? []) {
      for (const path of [parseJsonObject(line)?.names].flat()) {
        if (typeof path === "string" && !logged.has(path)) times.set(path, Math.max(time, times.get(path) ?? 0));
      }
    }
  }
  return times;
}
