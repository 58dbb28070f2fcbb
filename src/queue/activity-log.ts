import { join } from "node:path";
import type { Folders } from "../config/folders.js";
import { describeError } from "../core/errors.js";
import { appendLog } from "../core/log.js";
import { redact } from "../core/redact/redact.js";
import { cut } from "../core/text.js";

export const activityLogPath = (folders: Folders): string => join(folders.state, "logs", "capture.jsonl");

/** An error as it may be stored: it can quote a model, a path or git. */
export const problemText = (error: unknown): string => describeError(error, (cause) => cut(redact(cause), 300));

export function logActivity(folders: Folders, event: string, details: object): void {
  appendLog(activityLogPath(folders), { event, ...details });
}
