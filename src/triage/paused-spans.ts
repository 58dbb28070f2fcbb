import { basename, join } from "node:path";
import { type TranscriptFile, timeOf } from "../coding-agents/transcript/events.js";
import { readEntries } from "../coding-agents/transcript/json-lines.js";
import type { Context } from "../config/context.js";
import type { Folders } from "../config/folders.js";
import { endPause, isPaused, type Pause, readPauses, startPause } from "../config/off-switches.js";
import { readRecord, removeFile, writeRecord } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { DAY_MS } from "../core/time.js";
import { readClock } from "../queue/clock.js";
import { markOffRange, offRanges } from "../queue/session-marks.js";
import { listEveryHistory, sessionIdOf } from "./history.js";

/* The clock may be wrong during a pause, so a pause is also measured by how far each transcript grew. */

const SIZES_FORMAT = 1;
/** Subagents' logs are withheld by time, so a span also covers the gaps between its entries. */
const SAME_SPAN_MS = DAY_MS / 4;

const sizesPath = (folders: Folders): string => join(folders.state, "sizes-at-pause.json");
const keyOf = (file: TranscriptFile): string => fingerprint(basename(file.path, ".jsonl"));

/** The result says whether anything changed. */
export function pauseCapture(context: Context): boolean {
  if (isPaused(context.folders)) return false;
  const sizes = Object.fromEntries(listEveryHistory(context).map((file) => [keyOf(file), file.size]));
  writeRecord(sizesPath(context.folders), SIZES_FORMAT, { sizes });
  startPause(context.folders, readClock(context.folders).latest);
  return true;
}

/** The result says whether anything changed. */
export function resumeCapture(context: Context): boolean {
  const { folders } = context;
  if (!isPaused(folders)) return false;
  const sizes = readRecord<{ sizes: Record<string, number> }>(sizesPath(folders), SIZES_FORMAT)?.sizes;
  for (const file of sizes ? listEveryHistory(context) : []) {
    const before = sizes?.[keyOf(file)] ?? 0;
    if (file.size > before) markOffRange(folders, sessionIdOf(file), [before, file.size]);
  }
  endPause(folders, sizes !== undefined);
  removeFile(sizesPath(folders));
  return true;
}

/**
 * The spans cover the pauses, and the times on those entries of this transcript that were written while Memento was
 * off.
 */
export function offSpans(folders: Folders, file: TranscriptFile): Pause[] {
  const spans: Required<Pick<Pause, "from" | "to">>[] = [];
  for (const [start, end] of offRanges(folders, sessionIdOf(file))) {
    let span: (typeof spans)[number] | undefined;
    for (const entry of readEntries({ path: file.path, start, size: Math.min(end, file.size) })) {
      const time = timeOf(entry, Number.NaN);
      if (Number.isNaN(time)) continue;
      if (!span || time < span.from - SAME_SPAN_MS || time > span.to + SAME_SPAN_MS) {
        span = { from: time, to: time };
        spans.push(span);
      }
      span.from = Math.min(span.from, time);
      span.to = Math.max(span.to, time);
    }
  }
  return [...readPauses(folders), ...spans];
}
