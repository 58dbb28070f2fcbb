import { closeSync, openSync } from "node:fs";
import { removeFile } from "../core/files.js";
import { cut, oneLine } from "../core/text.js";
import { recallPath } from "../queue/recall-files.js";
import { shortName } from "../vault/paths.js";
import { type Answer, injected } from "./answer.js";
import type { RecallCall } from "./hook-call.js";

/* The person sees one line a turn about what recall gave. Claude Code does not send it to the model. */

const TITLES_CHARS = 130;
const MOST_TITLES = 3;

export interface Titled {
  title: string;
  id?: string;
}

/** The first few titles share one short line, and the rest are counted. */
export function titleList(items: Titled[]): string {
  const shown = items.slice(0, MOST_TITLES);
  const share = Math.min(80, Math.floor(TITLES_CHARS / shown.length));
  const titles = shown.map(({ title, id }) => `“${cut(oneLine(title), share)}”${id ? ` (${id})` : ""}`);
  return titles.join(", ") + (items.length > shown.length ? ` and ${items.length - shown.length} more` : "");
}

/** The file exists once this turn has had its line. */
const turnMark = ({ context, sessionId = "" }: RecallCall): string => `${recallPath(context.folders, sessionId)}.shown`;

export function startTurn(call: RecallCall): void {
  if (call.sessionId && !call.context.settings.quiet) removeFile(turnMark(call));
}

/** Tool calls come in parallel, and only one of them can create the file. */
function claimTurn(call: RecallCall): boolean {
  try {
    if (call.sessionId) closeSync(openSync(turnMark(call), "wx", 0o600));
    return true;
  } catch {
    return false;
  }
}

/** The result is undefined when no note was given, or the turn has had its line. A subagent's notes get none. */
export function recalledLine(call: RecallCall, answer: Answer): string | undefined {
  const notes = answer.text ? injected(answer) : [];
  const isTimeline = answer.reason === "timeline";
  if ((notes.length === 0 && !isTimeline) || call.context.settings.quiet || call.agentId || !claimTurn(call))
    return undefined;
  if (isTimeline) return "Memento recalled what you did, from `memento timeline`";
  const titled = notes.map(({ note, vault }) => ({ title: note.title, id: vault ? undefined : shortName(note.path) }));
  return `Memento recalled ${titleList(titled)}`;
}
