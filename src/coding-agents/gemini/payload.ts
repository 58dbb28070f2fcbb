import { isObject } from "../../core/files.js";
import type { PayloadFormat } from "../adapter.js";
import { type Entry, textOf } from "../transcript/events.js";
import { shellResult, textIn, typedText } from "./text.js";

const TOOLS = new Map([
  ["run_shell_command", "Bash"],
  ["read_file", "Read"],
  ["write_file", "Write"],
  ["replace", "Edit"],
]);

function failureOf({ tool_name: tool, tool_response: response }: Entry): string {
  if (!isObject(response)) return "";
  if (isObject(response.error)) return textOf(response.error.message);
  const { output, failed } = shellResult(tool === "run_shell_command" ? textIn(response.llmContent) : "");
  return failed ? output : "";
}

export const payload: PayloadFormat = {
  translate(given) {
    if (typeof given.prompt === "string") return [{ ...given, prompt: typedText(given.prompt) }];
    const call = { ...given, tool_name: TOOLS.get(textOf(given.tool_name)) };
    // One hook does the work of Claude Code's two, before a call and after its failure.
    const error = failureOf(given);
    return error ? [call, { ...call, error }] : [call];
  },
};
