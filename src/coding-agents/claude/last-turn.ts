import { closeSync, openSync } from "node:fs";
import { isObject, parseJsonObject } from "../../core/files.js";
import { textOf } from "../transcript/events.js";
import { transcriptFile } from "../transcript/file.js";
import { linesBackwards } from "../transcript/lines-backwards.js";
import { LAST_TURN, type LastTurn } from "../transcript/recent.js";
import { blocksOf } from "./typed-text.js";

const HEAD_BYTES = 700;
const ASSISTANT = /"role": ?"assistant"/;
const EDITING_TOOL = /"name": ?"(?:Edit|MultiEdit|Write|NotebookEdit)"/;

export function readLastTurn(path: string | undefined): LastTurn {
  const size = (path && transcriptFile(path)?.size) || 0;
  if (!path || size === 0) return { reply: "", filesEdited: [] };
  let reply = "";
  const files = new Set<string>();
  const file = openSync(path, "r");
  try {
    for (const line of linesBackwards(file, Math.max(0, size - LAST_TURN.bytes), size)) {
      const head = line.toString("latin1", 0, HEAD_BYTES);
      if (!ASSISTANT.test(head) || (reply && !EDITING_TOOL.test(head))) continue;
      const entry = parseJsonObject(line.toString());
      if (entry?.type !== "assistant" || entry.isSidechain || entry.isApiErrorMessage) continue;
      for (const block of blocksOf(isObject(entry.message) && entry.message.content)) {
        if (block.type === "text") reply ||= textOf(block.text);
        const edited = EDITING_TOOL.test(head) && isObject(block.input) && textOf(block.input.file_path);
        if (edited) files.add(edited);
      }
      if (reply && files.size >= LAST_TURN.files) break;
    }
  } finally {
    closeSync(file);
  }
  return { reply, filesEdited: [...files].slice(0, LAST_TURN.files) };
}
