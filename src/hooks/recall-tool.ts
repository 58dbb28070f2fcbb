import { isObject } from "../core/files.js";
import { type Action, onAction } from "../recall/actions/on-action.js";
import { IndexPool } from "../recall/index-pool.js";
import { field, type Payload } from "./payload.js";
import { hookAnswer, recallCall } from "./recall.js";
import type { HookAnswer, HookCall } from "./run-hook.js";
import { updateWatchList } from "./watch.js";

/** The result is undefined for a tool call that recall does not watch. */
export function actionOf(payload: Payload): Action | undefined {
  const input = isObject(payload.tool_input) ? payload.tool_input : {};
  const tool = field(payload, "tool_name") ?? "";
  const file = field(input, "file_path") ?? field(input, "notebook_path");
  const [command, error] = [field(input, "command"), field(payload, "error")];
  if (error) return { kind: "error", text: error, file };
  if (payload.hook_event_name === "PostToolUseFailure") return undefined;
  if (tool === "Bash") return command ? { kind: "command", text: command } : undefined;
  if (!file) return undefined;
  if (tool === "Read") return { kind: "read", file };
  return ["Edit", "MultiEdit", "Write", "NotebookEdit"].includes(tool) ? { kind: "edit", file } : undefined;
}

export function answerTool(hook: HookCall): HookAnswer {
  const [call, action] = [recallCall(hook, new IndexPool()), actionOf(hook.payload)];
  const answer = call && action && hookAnswer(call, onAction(call, action));
  updateWatchList(hook, call);
  return answer ?? {};
}
