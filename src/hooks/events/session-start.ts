import { readInstallRecord } from "../../config/install-record.js";
import { WHILE_UNREADABLE } from "../../config/unreadable.js";
import { IndexPool } from "../../recall/index-pool.js";
import { onStart } from "../../recall/on-start.js";
import { recordSessionEvent } from "../../recall/session-memory.js";
import { field } from "../payload.js";
import { recallCall } from "../recall.js";
import { type HookCall, logHookFailure, runHook } from "../run-hook.js";
import { startSession } from "../start-session.js";
import { updateWatchList } from "../watch.js";

/** Capture needs this hook too, so a capture-only install keeps it and leaves out only the briefing. */
function briefing(hook: HookCall): string | undefined {
  const { context, sessionId, off } = hook;
  const call = recallCall(hook, new IndexPool());
  try {
    if (context.settings.skip_unattended) {
      recordSessionEvent(context.folders, sessionId, { event: "attendance", isSkipped: off === "unattended" });
    }
    if (!call || readInstallRecord(context.folders)?.recall === "off") return undefined;
    return onStart(call, field(hook.payload, "source"));
  } catch (error) {
    logHookFailure("SessionStart", error);
    return undefined;
  } finally {
    updateWatchList(hook, call);
  }
}

/** Unlike a failure, a mistake in the settings is reported at every start: only the user can fix it. */
function message(hook: HookCall): string | undefined {
  const failure = startSession(hook);
  const { unreadable } = hook.context.settings;
  return unreadable && !hook.off
    ? `Memento cannot read its settings. ${unreadable.problem}. ${WHILE_UNREADABLE}`
    : failure;
}

// The briefing comes first, before the worker competes for the processor.
runHook("SessionStart", (call) => ({ context: briefing(call), message: message(call) }));
