import { join } from "node:path";
import type { Folders } from "../config/folders.js";
import { readInstallRecord } from "../config/install-record.js";
import { readRecord, statOf, writeRecord } from "../core/files.js";
import { DAY_MS } from "../core/time.js";

/*
 * Whatever is removed by age goes by this clock. A wrong date looks just like a long absence, so a date far from the
 * last one is doubted until it has held for a week. Until then, nothing grows older.
 */

const CLOCK_FORMAT = 1;
/** A long weekend is no jump. */
const JUMP_MS = 4 * DAY_MS;
const PROBATION_MS = 7 * DAY_MS;
/** Two doubted dates this far apart may be two different mistakes. */
const SAME_DOUBT_MS = 60 * DAY_MS;
const KEPT_SPANS = 20;

interface Span {
  from: number;
  to: number;
}

type Mistake = Span & { until: number };

interface ClockRecord {
  /** This is the last reading that was trusted. */
  trusted: number;
  /** The span covers the readings since the trusted one. */
  doubted?: Span;
  /** The clock read these spans while it was behind. Each has the last time that was trusted before it. */
  behind: Mistake[];
  /** The clock read these spans while it was ahead. Each has the time at which it was found right again. */
  ahead: Mistake[];
}

export interface Clock {
  /** This is the present, or the last trusted time if that is earlier. */
  now: number;
  /** This is the present, or the last trusted time if the clock has since jumped back. */
  latest: number;
  isDoubted: boolean;
  /** What was dated while the clock was behind counts as made at the last trusted time before that. */
  ageOf(time: number): number;
  /** If the clock gave this future time while it was ahead, the result is when it was found right again. */
  corrected(time: number): number | undefined;
}

const clockPath = (folders: Folders): string => join(folders.state, "clock.json");

/** Before there is a record, the ledger and the install show when Memento last ran. */
function storedRecord(folders: Folders): ClockRecord {
  const record = readRecord<ClockRecord>(clockPath(folders), CLOCK_FORMAT);
  if (typeof record?.trusted === "number" && Array.isArray(record.behind) && Array.isArray(record.ahead)) return record;
  const lastRun = statOf(join(folders.state, "ledger.db"))?.mtimeMs ?? readInstallRecord(folders)?.installedAt;
  return { trusted: lastRun ?? Date.now(), behind: [], ahead: [] };
}

/** A reading passes if it belongs to the same jump as the doubted ones. */
function continues(doubted: Span, trusted: number, now: number): boolean {
  const isBack = doubted.from < trusted ? now >= trusted - JUMP_MS : now <= trusted + JUMP_MS;
  return !isBack && now > doubted.from - JUMP_MS && now < doubted.to + SAME_DOUBT_MS;
}

function withReading({ doubted, ...record }: ClockRecord, now: number): ClockRecord {
  const { trusted, behind, ahead } = record;
  if (doubted && continues(doubted, trusted, now)) {
    if (now - doubted.from >= PROBATION_MS) return { ...record, trusted: now };
    return { ...record, doubted: { from: Math.min(doubted.from, now), to: Math.max(doubted.to, now) } };
  }
  if (doubted && doubted.from < trusted) record.behind = [...behind, { ...doubted, until: trusted }].slice(-KEPT_SPANS);
  else if (doubted && now < doubted.from && now >= trusted)
    record.ahead = [...ahead, { ...doubted, until: now }].slice(-KEPT_SPANS);
  return Math.abs(now - trusted) <= JUMP_MS
    ? { ...record, trusted: now }
    : { ...record, doubted: { from: now, to: now } };
}

/** A session begins before its first reading, and may go on after its last. */
const around = (mistakes: Mistake[], time: number): number[] =>
  mistakes.filter(({ from, to }) => time > from - DAY_MS && time < to + DAY_MS).map(({ until }) => until);

function clockOf({ trusted, doubted, behind, ahead }: ClockRecord, reading: number): Clock {
  const now = Math.min(trusted, reading);
  return {
    now,
    latest: Math.max(trusted, reading),
    isDoubted: doubted !== undefined,
    ageOf: (time) => now - Math.max(time, ...around(behind, time)),
    corrected: (time) => (time > reading ? around(ahead, time).at(-1) : undefined),
  };
}

export function readClock(folders: Folders): Clock {
  const reading = Date.now();
  return clockOf(withReading(storedRecord(folders), reading), reading);
}

/** This works like `readClock`, and also stores the reading. */
export function noteClock(folders: Folders): Clock {
  const reading = Date.now();
  const record = withReading(storedRecord(folders), reading);
  try {
    writeRecord(clockPath(folders), CLOCK_FORMAT, record);
  } catch {
    // Without the reading, things are only kept for longer.
  }
  return clockOf(record, reading);
}
