import { appendFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Context } from "../config/context.js";
import { launcherPath } from "../config/install-record.js";
import { makePrivateFolder } from "../core/files.js";
import { shellWord } from "../core/text.js";
import { takeNotice } from "../queue/notice.js";
import { markOff, markOffSoFar, markRunning, offUntil } from "../queue/session-marks.js";
import { takeSyncNotices } from "../queue/sync-notices.js";
import { sweepRequest, syncRequest, wakeWorker } from "../queue/worker-process.js";
import { field } from "./payload.js";
import { recordRoute } from "./record-route.js";
import type { HookCall } from "./run-hook.js";

/** Skills call `memento` by name, which must work though the user never put it on their PATH. */
function offerCommand({ env, folders }: Context): void {
  if (env.CLAUDE_ENV_FILE)
    appendFileSync(env.CLAUDE_ENV_FILE, `\nexport PATH="$PATH":${shellWord(dirname(launcherPath(folders)))}\n`);
}

/**
 * This is capture's part of SessionStart: it records the session, starts the sweep, and returns a line if captures are
 * failing.
 */
export function startSession(call: HookCall): string | undefined {
  const { context, sessionId, off } = call;
  const { folders, env } = context;
  if (sessionId) {
    if (off === "disabled") markOff(folders, sessionId);
    else if (offUntil(folders, sessionId) === Infinity)
      markOffSoFar(folders, sessionId, field(call.payload, "transcript_path"));
    const pid = Number(env.CLAUDE_PID);
    if (!off || off === "paused") recordRoute(call);
    if (pid > 0 && (!off || off === "paused")) markRunning(context, sessionId, pid);
  }
  offerCommand(context);
  if (off) return undefined;
  // The notices are taken before the worker starts, so that this session hears of an earlier failure rather than racing
  // a new one.
  const isAttended = env.CLAUDE_CODE_SESSION_ATTENDED !== "0";
  const failure = isAttended && takeNotice(folders);
  const notices = [
    failure && `Memento: captures are failing. ${failure} See \`memento status\`.`,
    isAttended && takeSyncNotices(folders),
  ];
  makePrivateFolder(folders.state);
  if (context.settings.auto_sync) writeFileSync(syncRequest(folders), "", { mode: 0o600 });
  writeFileSync(sweepRequest(folders), "", { mode: 0o600 });
  wakeWorker(context);
  return notices.filter(Boolean).join("\n") || undefined;
}
