import { adapterOf } from "../coding-agents/adapters.js";
import type { TranscriptFile } from "../coding-agents/transcript/events.js";
import { transcriptFile } from "../coding-agents/transcript/file.js";
import { errorCode } from "../core/errors.js";
import { enqueue, type JobRequest, removeJob } from "../queue/jobs.js";
import { noteCheckouts } from "../queue/session-checkouts.js";
import { markEnded, markOff, markOffSoFar } from "../queue/session-marks.js";
import { wakeWorker } from "../queue/worker-process.js";
import { admit } from "../triage/admission.js";
import { loggedByMementoVault } from "../triage/memento-vault-log.js";
import { logSession } from "../triage/session-line.js";
import { field } from "./payload.js";
import { recordRoute } from "./record-route.js";
import type { HookCall } from "./run-hook.js";

/** Past either limit, the session's log line is left to the worker, which writes it moments later. */
const MAX_BYTES_IN_HOOK = 3 * 1024 * 1024;
const MAX_LOCK_WAIT_MS = 250;

/** Finding a subagent's log may take reading the one before, so the search stops at the limit. */
function fitsInHook(file: TranscriptFile): boolean {
  let left = MAX_BYTES_IN_HOOK - file.size;
  for (const log of left < 0 ? [] : adapterOf(file).transcript.subagentLogs(file)) {
    left -= log.size;
    if (left < 0) break;
  }
  return left >= 0;
}

export async function captureFromHook(call: HookCall, trigger: JobRequest["trigger"]): Promise<undefined> {
  const { context, sessionId, projectFolder: cwd, off } = call;
  const hasEnded = trigger === "session-end";
  if (off) {
    // Only the hook can see these two cases; the sweep must not bring the session back later.
    if (sessionId && (off === "disabled" || (off === "paused" && hasEnded))) {
      if (hasEnded) markOffSoFar(context.folders, sessionId, field(call.payload, "transcript_path"));
      else markOff(context.folders, sessionId);
    }
    return;
  }
  const file = transcriptFile(field(call.payload, "transcript_path") ?? "");
  const job = file && enqueue(context, { trigger, transcript: file.path, sessionId, cwd, via: recordRoute(call) });
  if (sessionId && hasEnded) markEnded(context.folders, sessionId);
  if (!file || !job) return;
  // The session may be one that the settings exclude, so even its line waits.
  if (context.settings.unreadable) return;

  let hasWork = true;
  try {
    if (!fitsInHook(file)) return;
    const { session, refusal } = admit(context, file, { sessionId, cwd });
    // A worktree that the session edited may be gone before the worker runs.
    noteCheckouts(
      context.folders,
      sessionId,
      (session.checkouts ?? []).map((checkout) => checkout?.root),
    );
    hasWork = !refusal;
    if (refusal) removeJob(context.folders, job);
    else if (session.lastActive > (loggedByMementoVault(context.vault, session.lastActive).get(session.id) ?? 0)) {
      await logSession(context, session, MAX_LOCK_WAIT_MS);
    }
  } catch (error) {
    // The job stays, and the worker reports what is wrong.
    if (!["busy", "no-vault", "not-found"].includes(errorCode(error) ?? "")) throw error;
  } finally {
    if (hasWork) wakeWorker(context);
  }
}
