import { join } from "node:path";
import type { Folders } from "../config/folders.js";
import { appendLog } from "../core/log.js";

export const activityLogPath = (folders: Folders): string => join(folders.state, "logs", "capture.jsonl");

export function logActivity(folders: Folders, event: string, details: object): void {
  appendLog(activityLogPath(folders), { event, ...details });
}
