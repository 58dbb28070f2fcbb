import { ADAPTERS } from "../coding-agents/adapters.js";
import type { Context } from "../config/context.js";
import { readInstallRecord } from "../config/install-record.js";
import { fallsInPause, readPauses } from "../config/off-switches.js";
import { isRecent, MINUTE_MS } from "../core/time.js";
import { enqueue, listJobs } from "../queue/jobs.js";
import type { Ledger } from "../queue/ledger.js";
import { pruneSessionMarks, sessionState } from "../queue/session-marks.js";
import { forgetOldSessions } from "../recall/session-memory.js";
import { isOfOwnLogin, listHistory, sessionIdOf } from "./history.js";
import { loggedByMementoVault } from "./memento-vault-log.js";
import { sinceInstall } from "./since-install.js";

/** A break for lunch should not cost a model call, so a session that is still open must lie idle for this long. */
const OPEN_IDLE_MINUTES = 4 * 60;

/**
 * The sweep queues the sessions since the install that ended without a SessionEnd, which never fires when the agent
 * is killed. It also queues those that were left open, so that they are captured so far.
 */
export function sweep(context: Context, ledger: Ledger): void {
  const { folders, settings } = context;
  const install = readInstallRecord(folders);
  if (!install) return;
  const isSinceInstall = sinceInstall(context, install);
  const pauses = readPauses(folders);
  const queued = new Set(listJobs(folders).flatMap((job) => (job.snapshot ? [] : job.transcript)));
  const openIdleMs = Math.max(OPEN_IDLE_MINUTES, settings.sweep_idle_minutes) * MINUTE_MS;
  // The plugin may be off for a while, or in some projects, and those sessions are not ours.
  const seesAll = !install.pluginFolders?.includes(folders.claude);
  let theirs: Map<string, number> | undefined;
  const agents = new Set(["claude", ...(install.agents ?? []).map(({ name }) => name)]);
  const served = Object.values(ADAPTERS).filter(({ name }) => agents.has(name));
  for (const file of served.flatMap(({ name }) => listHistory(context, name))) {
    const sessionId = sessionIdOf(file);
    const state = sessionState(folders, sessionId);
    // Of another login or agent, only the sessions count whose start was seen: its hooks may be new or not trusted.
    if (!state && !(seesAll && isOfOwnLogin(context, file) && isSinceInstall(file))) continue;
    if (state?.isRunning && isRecent(file.modified, openIdleMs)) continue;
    if (queued.has(file.path) || ledger.hasRead(file) || fallsInPause(pauses, file.modified)) continue;
    if (state?.isRunning === undefined) {
      theirs ??= loggedByMementoVault(context.vault);
      if (isRecent(file.modified, settings.sweep_idle_minutes * MINUTE_MS) || theirs.has(sessionId)) continue;
    }
    const vault = state?.vault ?? context.vault;
    enqueue(
      { ...context, vault, ownVault: vault },
      { trigger: "sweep", transcript: file.path, sessionId },
      file.modified,
    );
  }
  pruneSessionMarks(folders);
  forgetOldSessions(folders);
}
