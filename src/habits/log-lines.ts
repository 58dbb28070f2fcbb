import type { Folders } from "../config/folders.js";
import { readLog } from "../core/log.js";
import { oneLine, plural } from "../core/text.js";
import { activityLogPath } from "../queue/activity-log.js";

export interface LoggedCall {
  at: string;
  /** The call was made after this session. */
  session?: string;
  outcome: string;
  notes: string[];
}

/** The calls about habits are read from the worker's log. The oldest comes first. */
export function loggedCalls(folders: Folders): LoggedCall[] {
  return readLog(activityLogPath(folders)).flatMap(({ event, at, session, sessions, notes, problem }) => {
    if (event !== "habits" && event !== "habits failed") return [];
    const paths = Array.isArray(notes) ? notes.map((path) => oneLine(String(path))) : [];
    const outcome = problem
      ? `failed: ${oneLine(String(problem))}`
      : `read ${plural(Number(sessions), "session")}, and learned ${plural(paths.length, "habit")}`;
    return { at: String(at), session: typeof session === "string" ? session : undefined, outcome, notes: paths };
  });
}
