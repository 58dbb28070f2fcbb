import { join } from "node:path";
import type { Context } from "../config/context.js";
import type { Folders } from "../config/folders.js";
import { listFolder, readRecord, removeFile, statOf, writeRecord } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { isRunning, processIdentity } from "../core/process-identity.js";
import { redact } from "../core/redact/redact.js";
import { DAY_MS } from "../core/time.js";
import { readClock } from "./clock.js";

/* Small files hold what hooks must know of a session: opening the ledger would cost them too much time. */

const MARK_FORMAT = 1;
const KEEP_MS = 90 * DAY_MS;
const KEEP_LINES = 40;

/** An id goes into file names, patterns and Markdown, so an odd one is replaced by its fingerprint. */
export function safeSessionId(id: string): string {
  return /^[\w-]{1,80}$/.test(id) && redact(id) === id ? id : fingerprint(id);
}

const marksFolder = (folders: Folders): string => join(folders.state, "sessions");
const markPath = (folders: Folders, id: string, kind: "process" | "off" | "lines" | "heard"): string =>
  join(marksFolder(folders), `${safeSessionId(id)}.${kind}.json`);

/** The mark says which vault the session is captured to, should it be killed. */
export function markRunning({ folders, vault }: Context, id: string, pid: number): void {
  writeRecord(markPath(folders, id, "process"), MARK_FORMAT, { process: processIdentity(pid), vault });
}

export function markEnded(folders: Folders, id: string): void {
  removeFile(markPath(folders, id, "process"));
}

/**
 * The result is undefined for a session whose start we did not see. `isRunning` is unknown for one in another PID
 * namespace.
 */
export function sessionState(folders: Folders, id: string): { isRunning?: boolean; vault: string } | undefined {
  const mark = readRecord<{ process: string; vault: string }>(markPath(folders, id, "process"), MARK_FORMAT);
  return mark && { isRunning: isRunning(mark.process), vault: mark.vault };
}

/** A range counts bytes of a transcript. */
type Range = [start: number, end: number];

interface OffMark {
  /** Without this time, the session is off for good. */
  until?: number;
  /** These bytes were written while Memento was off, whatever the clock said. */
  ranges?: Range[];
}

const readOff = (folders: Folders, id: string): OffMark =>
  readRecord<OffMark>(markPath(folders, id, "off"), MARK_FORMAT) ?? { until: 0 };

export const offRanges = (folders: Folders, id: string): Range[] => readOff(folders, id).ranges ?? [];

/** All that the session will ever say stays out of every capture. */
export function markOff(folders: Folders, id: string): void {
  writeRecord(markPath(folders, id, "off"), MARK_FORMAT, { ranges: readOff(folders, id).ranges });
}

/** All that the session has said so far stays out of every later capture. */
export function markOffSoFar(folders: Folders, id: string, transcript: string | undefined): void {
  const size = transcript && statOf(transcript)?.size;
  const ranges = size ? [[0, size]] : readOff(folders, id).ranges;
  writeRecord(markPath(folders, id, "off"), MARK_FORMAT, { until: Date.now(), ranges });
}

export function markOffRange(folders: Folders, id: string, range: Range): void {
  const { until, ranges = [] } = readOff(folders, id);
  writeRecord(markPath(folders, id, "off"), MARK_FORMAT, { until, ranges: [...ranges, range] });
}

export function offUntil(folders: Folders, id: string): number {
  const { until, ranges = [] } = readOff(folders, id);
  if (until === undefined) return Infinity;
  // A time that is yet to come would hold back what the session says next, and the range has all that it meant.
  return until > Date.now() && ranges.some(([start]) => start === 0) ? 0 : until;
}

export interface OwnLines {
  /** These fingerprints tell the lines that we wrote for a session from lines that the user has changed. */
  lines: string[];
  /** The lines are written in this offset from UTC. `time` is the time of the line that chose it. */
  zone?: { time: number; offsetMs: number };
  /** For each day whose line has a model's summary, this holds the summary's fingerprint. */
  summaries?: Record<string, string>;
}

export function readOwnLines(folders: Folders, id: string): OwnLines {
  return { lines: [], ...readRecord<OwnLines>(markPath(folders, id, "lines"), MARK_FORMAT) };
}

/** A line stays ours when a note that it links to is renamed. */
export const lineMark = (line: string): string => fingerprint(line.replace(/(?<=[·—] \[\[)[^\]|]*/g, ""));

export function rememberOwnLines(folders: Folders, id: string, { lines, zone, summaries }: OwnLines): void {
  const known = readOwnLines(folders, id);
  const added = lines.filter((line) => !known.lines.includes(line));
  if (added.length === 0 && !summaries) return;
  writeRecord(markPath(folders, id, "lines"), MARK_FORMAT, {
    lines: [...known.lines, ...added].slice(-KEEP_LINES),
    zone: zone ?? known.zone,
    summaries: summaries ? { ...known.summaries, ...summaries } : known.summaries,
  });
}

/** A bookmark says how far into its transcript the Stop hook has read. */
type Bookmark = { offset: number; mark?: string };

export function readBookmark(folders: Folders, id: string): Bookmark | undefined {
  const bookmark = readRecord<Bookmark>(markPath(folders, id, "heard"), MARK_FORMAT);
  return bookmark && Number.isSafeInteger(bookmark.offset) && bookmark.offset >= 0 ? bookmark : undefined;
}

export function writeBookmark(folders: Folders, id: string, bookmark: Bookmark | undefined): void {
  if (bookmark) writeRecord(markPath(folders, id, "heard"), MARK_FORMAT, bookmark);
  else removeFile(markPath(folders, id, "heard"));
}

/** A mark that switches a session off stays, since it holds in every vault. */
export function removeSessionMarks(folders: Folders, isGone: (id: string) => boolean): void {
  for (const name of listFolder(marksFolder(folders)))
    if (!name.endsWith(".off.json") && isGone(name.split(".")[0] ?? "")) removeFile(join(marksFolder(folders), name));
}

/** The marks that say whether and where a session may be sent are kept for good. */
export function pruneSessionMarks(folders: Folders): void {
  const { ageOf } = readClock(folders);
  for (const name of listFolder(marksFolder(folders))) {
    const path = join(marksFolder(folders), name);
    if (!/\.(?:off|route)\.json$/.test(name) && ageOf(statOf(path)?.mtimeMs ?? 0) > KEEP_MS) removeFile(path);
  }
}
