import { closeSync, openSync } from "node:fs";
import { isObject, parseJsonObject } from "../../core/files.js";
import { textOf } from "../transcript/events.js";
import { transcriptFile } from "../transcript/file.js";
import { linesBackwards } from "../transcript/lines-backwards.js";
import { blocksOf } from "./typed-text.js";

/** A prompt waits for this, so only the end of the transcript is read. */
const READ_BYTES = 384 * 1024;
const HEAD_BYTES = 700;
const MOST_FILES = 8;
const ASSISTANT = /"role": ?"assistant"/;
const EDITING_TOOL = /"name": ?"(?:Edit|MultiEdit|Write|NotebookEdit)"/;

/** The result is the agent's last reply and the files that it edited most recently. Both are raw, and may be empty. */
export function readLastTurn(path: string | undefined): { reply: string; filesEdited: string[] } {
  const size = (path && transcriptFile(path)?.size) || 0;
  if (!path || size === 0) return { reply: "", filesEdited: [] };
  let reply = "";
  const files = new Set<string>();
  const file = openSync(path, "r");
  try {
    for (const line of linesBackwards(file, Math.max(0, size - READ_BYTES), size)) {
      const head = line.toString("latin1", 0, HEAD_BYTES);
      if (!ASSISTANT.test(head) || (reply && !EDITING_TOOL.test(head))) continue;
      const entry = parseJsonObject(line.toString());
      if (entry?.type !== "assistant" || entry.isSidechain || entry.isApiErrorMessage) continue;
      for (const block of blocksOf(isObject(entry.message) && entry.message.content)) {
        if (block.type === "text") reply ||= textOf(block.text);
        const edited = EDITING_TOOL.test(head) && isObject(block.input) && textOf(block.input.file_path);
        if (edited) files.add(edited);
      }
      if (reply && files.size >= MOST_FILES) break;
    }
  } finally {
    closeSync(file);
  }
  return { reply, filesEdited: [...files].slice(0, MOST_FILES) };
}
