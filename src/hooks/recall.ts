import { isUnreadable } from "../config/unreadable.js";
import { memoize } from "../core/memoize.js";
import type { Answer } from "../recall/answer.js";
import type { RecallCall } from "../recall/hook-call.js";
import type { IndexPool } from "../recall/index-pool.js";
import { findPlace } from "../recall/place.js";
import { recalledLine } from "../recall/screen-line.js";
import { field } from "./payload.js";
import type { HookAnswer, HookCall } from "./run-hook.js";

/** The result is undefined where Memento is switched off. */
export function recallCall(call: HookCall, indexedVaults: IndexPool): RecallCall | undefined {
  const { context, payload, sessionId, projectFolder, off } = call;
  if (off || isUnreadable(context.settings, "exclude")) return undefined;
  const folder = projectFolder ?? process.cwd();
  const placeOf = memoize((path) => findPlace(context, path));
  return {
    context,
    indexedVaults,
    codingAgent: call.agent?.name,
    sessionId,
    agentId: field(payload, "agent_id"),
    folder,
    now: Date.now(),
    placeOf,
  };
}

/** The model gets the notes, and the person a line that names them. */
export const hookAnswer = (call: RecallCall, answer: Answer): HookAnswer => ({
  context: answer.text,
  message: recalledLine(call, answer),
});
