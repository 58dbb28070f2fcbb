import { join } from "node:path";
import type { Context } from "../../config/context.js";
import { listFolder } from "../../core/files.js";
import { redact } from "../../core/redact/redact.js";
import { oneLine } from "../../core/text.js";
import { withholding } from "../../search/withheld.js";
import { dailyLogPath, dayOfLog, type LoggedSession, parseDailyLog } from "../../vault/session-lines.js";
import { bodyOf } from "../briefing-text.js";

/** Both days count, and read like 2026-01-31. */
export interface Days {
  first: string;
  last: string;
}

/** The oldest day comes first. */
export function loggedDays(context: Context, { first, last }: Days, forModel: boolean): string[] {
  const isWithheld = forModel ? withholding(context) : () => false;
  return listFolder(join(context.vault, "fleeting"))
    .flatMap((name) => dayOfLog(`fleeting/${name}`) ?? [])
    .filter((day) => day >= first && day <= last && !isWithheld(dailyLogPath(day)))
    .sort();
}

/** A session has several lines in a day when the person edited one, when an agent reported twice, or by memento-vault. */
function merged(earlier: LoggedSession, later: LoggedSession): LoggedSession {
  const [before, after] = [earlier.summary, later.summary];
  const summary = after.includes(before) ? after : before.includes(after) ? before : `${before} ${after}`;
  return { ...later, branch: later.branch ?? earlier.branch, summary, notes: [...earlier.notes, ...later.notes] };
}

/** Each session comes once, in order of time. */
export function sessionsOn({ vault }: Context, day: string): LoggedSession[] {
  const sessions = new Map<string, LoggedSession>();
  for (const line of parseDailyLog(bodyOf(vault, dailyLogPath(day)), day)) {
    const key = `${line.id} ${line.project}`;
    const earlier = sessions.get(key);
    sessions.set(key, earlier ? merged(earlier, line) : line);
  }
  return [...sessions.values()].sort((a, b) => Number(a.time > b.time) - Number(a.time < b.time));
}

/** The person may have typed anything into a line. */
export const safeLine = (text: string): string => oneLine(redact(text));
