import { readInstallRecord } from "../../config/install-record.js";
import { WHILE_UNREADABLE } from "../../config/unreadable.js";
import type { RecallCall } from "../../recall/hook-call.js";
import { IndexPool } from "../../recall/index-pool.js";
import { takeNews } from "../../recall/news.js";
import { onStart } from "../../recall/on-start.js";
import { recordSessionEvent } from "../../recall/session-memory.js";
import { field } from "../payload.js";
import { recallCall } from "../recall.js";
import { type HookCall, logHookFailure, runHook } from "../run-hook.js";
import { startSession } from "../start-session.js";
import { updateWatchList } from "../watch.js";

/** Capture needs this hook too, so a capture-only install keeps it and leaves out only the briefing. */
function briefing(hook: HookCall, call: RecallCall | undefined): string | undefined {
  const { context, sessionId, off } = hook;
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

/** News is told once, so it waits for a start that a person sees. A compaction comes in the middle of a turn. */
async function news({ context, payload }: HookCall, call: RecallCall | undefined): Promise<string | undefined> {
  if (!call || context.env.CLAUDE_CODE_SESSION_ATTENDED === "0" || payload.source === "compact") return undefined;
  try {
    return await takeNews(call);
  } catch (error) {
    logHookFailure("SessionStart", error);
    return undefined;
  }
}

/** Unlike a failure, a mistake in the settings is reported at every start: only the user can fix it. */
function problems(hook: HookCall): string | undefined {
  const failure = startSession(hook);
  const isAttended = hook.context.env.CLAUDE_CODE_SESSION_ATTENDED !== "0";
  if (hook.off === "disabled" && isAttended) return hook.agent?.registration.whileDisabled;
  const { unreadable } = hook.context.settings;
  return unreadable && !hook.off
    ? `Memento cannot read its settings. ${unreadable.problem}. ${WHILE_UNREADABLE}`
    : failure;
}

// The briefing comes first, before the worker competes for the processor.
runHook("SessionStart", async (hook) => {
  const call = recallCall(hook, new IndexPool());
  const context = briefing(hook, call);
  return { context, message: [await news(hook, call), problems(hook)].filter(Boolean).join("\n") || undefined };
});
