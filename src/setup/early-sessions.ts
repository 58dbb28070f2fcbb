import { join } from "node:path";
import type { Context } from "../config/context.js";
import { expandPath, type Folders } from "../config/folders.js";
import { whyOff } from "../config/off-switches.js";
import { listFolder, readRecord, removeFile } from "../core/files.js";
import { isRunning, processIdentity } from "../core/process-identity.js";
import { isRecent, MINUTE_MS } from "../core/time.js";
import { routeOf, UNKNOWN } from "../llm/route.js";
import { type Destination, markRoute, readRouteMark } from "../queue/route-marks.js";
import { markOff, markRunning } from "../queue/session-marks.js";

/*
 * A session that comes before the plugin's build is captured by a process that waits for it (plugin/set-up.js). If the
 * build failed or that process was killed, only its record is left.
 */

const EARLY_FORMAT = 1;
const LONGEST_WAIT_MS = 60 * MINUTE_MS;

interface EarlySession {
  sessionId: string;
  sessionPid?: number;
  waiterPid: number;
  time: number;
  /** These three are the values of `MEMENTO_DISABLE`, `CLAUDE_CONFIG_DIR` and `MEMENTO_VAULT_PATH`. */
  disable?: string;
  login?: string;
  vault?: string;
  projectFolder?: string;
  /** These are the names of the variables that were set. Their values may be credentials. */
  variables: string[];
}

const earlyFolder = (folders: Folders): string => join(folders.state, "early-sessions");

/** Names show that there was a gateway or a key, but not which. */
const withoutValues = (destination: Destination): Destination => ({
  ...destination,
  provider: destination.variables.length > 0 ? UNKNOWN : destination.provider,
  key: destination.key && UNKNOWN,
});

function mark(context: Context, session: EarlySession): void {
  const { folders, settings } = context;
  const { sessionId, projectFolder } = session;
  const names = Object.fromEntries(session.variables.map((name) => [name, UNKNOWN]));
  const env = { ...names, HOME: folders.home, CLAUDE_CONFIG_DIR: session.login, MEMENTO_DISABLE: session.disable };
  if (whyOff({ ...context, env }) === "disabled") {
    markOff(folders, sessionId);
    return;
  }
  const { claude, codex } = routeOf(env, projectFolder);
  if (!readRouteMark(folders, sessionId))
    markRoute(folders, sessionId, { route: { claude: withoutValues(claude), codex: withoutValues(codex) } });
  const vault = expandPath(session.vault || settings.vault_path, folders.home, session.vault && projectFolder);
  markRunning({ ...context, vault }, sessionId, session.sessionPid ?? session.waiterPid);
}

/** A session that no process waits for gets the marks that its start would have left, so that the sweep finds it. */
export function adoptEarlySessions(context: Context): void {
  const folder = earlyFolder(context.folders);
  for (const name of listFolder(folder).filter((entry) => entry.endsWith(".json"))) {
    const session = readRecord<EarlySession>(join(folder, name), EARLY_FORMAT);
    if (session && isRunning(processIdentity(session.waiterPid)) && isRecent(session.time, LONGEST_WAIT_MS)) continue;
    if (session) mark(context, session);
    removeFile(join(folder, name));
  }
}
