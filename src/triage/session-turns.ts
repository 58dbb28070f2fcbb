import type { Context } from "../config/context.js";
import { listHistory, sessionIdOf } from "./history.js";
import { readTranscript } from "./transcript/read.js";

/** The first entry of each turn in a session's transcript, or undefined when Claude Code has none of that id. */
export function turnsInTranscript(context: Context, sessionId: string): string[] | undefined {
  const files = listHistory(context, "claude").filter((file) => sessionIdOf(file) === sessionId);
  if (files.length === 0) return undefined;
  return files.flatMap((file) => {
    const firsts = new Map<number, string>();
    for (const { turn, id } of readTranscript(file).events) if (!firsts.has(turn)) firsts.set(turn, id);
    return [...firsts.values()];
  });
}
