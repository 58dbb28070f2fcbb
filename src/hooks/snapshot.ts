import { bookmarkAt, latestPrompts } from "../coding-agents/claude/latest-prompts.js";
import { transcriptFile } from "../coding-agents/transcript/file.js";
import { enqueue } from "../queue/jobs.js";
import { readBookmark, writeBookmark } from "../queue/session-marks.js";
import { wakeWorker } from "../queue/worker-process.js";
import { durableStatements } from "../triage/snapshot-statements.js";
import { field } from "./payload.js";
import { routeOfCall } from "./record-route.js";
import type { HookCall } from "./run-hook.js";

/** A longer turn is left to the worker to read. */
const MAX_BYTES_IN_HOOK = 1024 * 1024;

/**
 * What the person has said since the bookmark is queued if it may belong in memory.md. The result says whether anything
 * was queued.
 */
function queueStatements(call: HookCall): boolean {
  const { context, payload, sessionId, projectFolder: cwd, off, agent } = call;
  const { folders, settings } = context;
  const path = field(payload, "transcript_path");
  if (!sessionId || !path || field(payload, "agent_id")) return false;
  if (off || !settings.snapshot_enabled) {
    // The next read must not reach back into this turn.
    writeBookmark(folders, sessionId, undefined);
    return false;
  }
  const file = transcriptFile(path);
  if (!file) {
    // A quick first turn can end before its transcript is written.
    writeBookmark(folders, sessionId, { offset: 0 });
    return false;
  }
  const lastRead = readBookmark(folders, sessionId);
  const isSameFile =
    lastRead &&
    (lastRead.offset === 0 ||
      (lastRead.offset <= file.size && bookmarkAt(path, lastRead.offset).mark === lastRead.mark));
  const bookmark = bookmarkAt(path, file.size);
  const stretch = { from: isSameFile ? lastRead.offset : undefined, to: bookmark.offset };
  if (stretch.from === stretch.to) return false;

  const promptsIn = agent?.transcript.latestPrompts ?? latestPrompts;
  const prompts = settings.unreadable ? undefined : promptsIn(path, stretch, MAX_BYTES_IN_HOOK);
  const statements = prompts ? durableStatements(context, sessionId, prompts, path) : [];
  const hasWork = !prompts || statements.length > 0;
  if (hasWork) {
    const snapshot = { statements, unread: prompts ? undefined : stretch };
    enqueue(context, { trigger: "stop", transcript: path, sessionId, cwd, via: routeOfCall(call), snapshot });
  }
  // The bookmark is written last, so that a kill only repeats the read.
  writeBookmark(folders, sessionId, bookmark);
  return hasWork;
}

export function snapshotFromHook(call: HookCall): undefined {
  if (queueStatements(call)) wakeWorker(call.context);
}

/** No Stop hook has seen a last turn that was interrupted, or that reached the disk late. */
export function snapshotAtSessionEnd(call: HookCall): boolean {
  return Boolean(call.sessionId && readBookmark(call.context.folders, call.sessionId)) && queueStatements(call);
}
