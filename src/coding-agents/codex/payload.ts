import { resolve } from "node:path";
import { isObject } from "../../core/files.js";
import type { PayloadFormat } from "../adapter.js";
import { textOf } from "../transcript/events.js";
import { filesInPatch, isUnattended, openingOf } from "./transcript.js";

/** Each file of a patch is looked up while the agent waits. */
const MOST_FILES = 20;

/** Codex's payloads have Claude Code's shape, except that it edits files with a patch. */
export const payload: PayloadFormat = {
  translate(given) {
    // A subagent's events have its parent's id and its own transcript, which is not to be captured as the parent's.
    if (given.agent_id && !given.tool_name) return [];
    if (given.tool_name !== "apply_patch") return [given];
    const files = filesInPatch(isObject(given.tool_input) ? textOf(given.tool_input.command) : "");
    return files
      .slice(0, MOST_FILES)
      .map((file) => ({ ...given, tool_name: "Edit", tool_input: { file_path: resolve(textOf(given.cwd), file) } }));
  },
  isUnattended: (given) => isUnattended(openingOf(textOf(given.transcript_path))),
};
