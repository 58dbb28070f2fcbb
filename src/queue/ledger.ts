import { renameSync } from "node:fs";
import { join } from "node:path";
import type { Folders } from "../config/folders.js";
import { createDatabaseFile, removeDatabaseFiles } from "../core/database-file.js";
import { newerFormatError } from "../core/errors.js";
import { fingerprint } from "../core/fingerprint.js";
import { Database, isCorruption } from "../core/sqlite.js";
import { startOfDay } from "../core/time.js";
import { wipeFreeSpace } from "../core/wipe.js";
import { vaultId } from "../vault/identity.js";

const LEDGER_FORMAT = 1;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS entries (vault TEXT, id TEXT, job TEXT NOT NULL, PRIMARY KEY (vault, id)) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS transcripts (path TEXT PRIMARY KEY, size INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS captures (
    job TEXT PRIMARY KEY, vault TEXT NOT NULL, session TEXT NOT NULL, time INTEGER NOT NULL, project TEXT NOT NULL,
    asked TEXT NOT NULL, outcome TEXT NOT NULL, notes INTEGER NOT NULL DEFAULT 0, dropped INTEGER NOT NULL DEFAULT 0);
  CREATE INDEX IF NOT EXISTS captures_by_session ON captures (session);
  CREATE TABLE IF NOT EXISTS calls (time INTEGER NOT NULL, backend TEXT NOT NULL, model TEXT NOT NULL, usd REAL NOT NULL);
  CREATE INDEX IF NOT EXISTS calls_by_time ON calls (time);
  PRAGMA user_version = ${LEDGER_FORMAT}`;

export interface Capture {
  session: string;
  /** This is the time of the conversation. */
  time: number;
  project: string;
  asked: string;
  outcome: string;
  notes: number;
  dropped: number;
}

export interface Spend {
  calls: number;
  usd: number;
}

export const ledgerPath = (folders: Folders): string => join(folders.state, "ledger.db");

function connect(path: string): Database {
  createDatabaseFile(path);
  const database = new Database(path);
  try {
    if (database.version > LEDGER_FORMAT) throw newerFormatError(path);
    database.useWriteAheadLog();
    if (database.version < LEDGER_FORMAT) database.transaction(() => database.exec(SCHEMA));
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/**
 * The ledger records what has been captured and what has been spent. Texts arrive redacted; paths are kept as
 * fingerprints.
 */
export class Ledger {
  private readonly database: Database;
  private readonly keys = new Map<string, string>();

  constructor(folders: Folders) {
    const path = ledgerPath(folders);
    try {
      this.database = connect(path);
    } catch (error) {
      if (!isCorruption(error)) throw error;
      // Capture must go on. Without the old ledger the duplicate check still keeps notes single.
      renameSync(path, `${path}.damaged`);
      removeDatabaseFiles(path);
      this.database = connect(path);
    }
  }

  /** A job that starts over after a crash finds its own claims still open. */
  isClaimed(vault: string, entry: string, job = ""): boolean {
    const sql = "SELECT 1 FROM entries WHERE vault = ? AND id = ? AND job != ?";
    return this.database.get(sql, this.keyOf(vault), entry, job) !== undefined;
  }

  claim(vault: string, entries: Iterable<string>, job: string): void {
    this.database.transaction(() => {
      for (const entry of entries)
        this.database.run("INSERT OR IGNORE INTO entries VALUES (?, ?, ?)", this.keyOf(vault), entry, job);
    });
  }

  /**
   * The sweep can pass over a transcript that was read. That holds across vaults, so that a new vault is not filled
   * unasked.
   */
  hasRead(file: { path: string; size: number }): boolean {
    return (
      this.database.get("SELECT 1 FROM transcripts WHERE path = ? AND size = ?", fingerprint(file.path), file.size) !==
      undefined
    );
  }

  markRead(file: { path: string; size: number }): void {
    this.database.run("REPLACE INTO transcripts VALUES (?, ?)", fingerprint(file.path), file.size);
  }

  /** The result is true when the session was logged as it stood at `time`. */
  hasCapture(vault: string, session: string, time: number): boolean {
    const sql = "SELECT 1 FROM captures WHERE session = ? AND vault = ? AND time = ?";
    return this.database.get(sql, session, this.keyOf(vault), time) !== undefined;
  }

  recordCapture(
    vault: string,
    job: string,
    { session, time, project, asked, outcome }: Omit<Capture, "notes" | "dropped">,
  ): void {
    const sql =
      "REPLACE INTO captures (job, vault, session, time, project, asked, outcome) VALUES (?, ?, ?, ?, ?, ?, ?)";
    this.database.run(sql, job, this.keyOf(vault), session, time, project, asked, outcome);
  }

  finishCapture(job: string, outcome: string, notes: number, dropped: number): void {
    this.database.run(
      "UPDATE captures SET outcome = ?, notes = ?, dropped = ? WHERE job = ?",
      outcome,
      notes,
      dropped,
      job,
    );
  }

  /** Each session has one row, with its latest outcome. The newest comes first. */
  captures(vault: string, { since = 0, limit = -1 }): Capture[] {
    return this.database.all(
      `SELECT session, max(time) AS time, project, asked, outcome, sum(notes) AS notes, sum(dropped) AS dropped
       FROM (SELECT * FROM captures WHERE vault = ? AND time >= ? ORDER BY job DESC LIMIT -1)
       GROUP BY session ORDER BY time DESC LIMIT ?`,
      this.keyOf(vault),
      since,
      limit,
    );
  }

  /** A session appears once for every project that it was logged in, with the time of its first capture there. */
  sessions(vault: string): Pick<Capture, "session" | "project" | "time">[] {
    const sql = "SELECT session, project, min(time) AS time FROM captures WHERE vault = ? GROUP BY session, project";
    return this.database.all(sql, this.keyOf(vault));
  }

  /**
   * The captures of some sessions are removed, and what the others were asked is rewritten. Claims and spend hold no
   * text.
   */
  forget(vault: string, isGone: (session: string) => boolean, reworded: (capture: Capture) => string): void {
    const { database } = this;
    const sql = "SELECT * FROM captures WHERE vault = ?";
    database.transaction(() => {
      for (const capture of database.all<Capture & { job: string }>(sql, this.keyOf(vault))) {
        const asked = reworded(capture);
        if (isGone(capture.session)) database.run("DELETE FROM captures WHERE job = ?", capture.job);
        else if (asked !== capture.asked)
          database.run("UPDATE captures SET asked = ? WHERE job = ?", asked, capture.job);
      }
    });
    wipeFreeSpace(database);
  }

  /** A call is entered at its estimate before it is made, so that a crash cannot hide it from the cap. */
  startCall(backend: string, model: string, estimatedUsd: number): number {
    return this.database.run("INSERT INTO calls VALUES (?, ?, ?, ?)", Date.now(), backend, model, estimatedUsd);
  }

  settleCall(call: number, usd: number): void {
    this.database.run("UPDATE calls SET usd = ? WHERE rowid = ?", usd, call);
  }

  spentToday(): Spend {
    const sql = "SELECT count(*) AS calls, total(usd) AS usd FROM calls WHERE time >= ? AND time < ?";
    return this.database.get<Spend>(sql, startOfDay(Date.now()), startOfDay(Date.now(), 1)) ?? { calls: 0, usd: 0 };
  }

  close(): void {
    this.database.close();
  }

  private keyOf(vault: string): string {
    const key = this.keys.get(vault) ?? vaultId(vault);
    this.keys.set(vault, key);
    return key;
  }
}
