import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.js";
import { createDatabaseFile, removeDatabaseFiles } from "../core/database-file.js";
import { errorCode } from "../core/errors.js";
import { withLock } from "../core/lock.js";
import { Database } from "../core/sqlite.js";
import { isDamage } from "../search/index-file.js";
import { contentTerms } from "../search/terms.js";
import { vaultId } from "../vault/identity.js";
import { listArchive, readArchive } from "./store.js";
import type { Turn } from "./turns.js";

/** The format must rise with any change to the tables, or to how text becomes terms. */
export const TURN_INDEX_FORMAT = 3;
const LOCK_WAIT_MS = 600_000;

/** The text itself stays in the archive. */
const SCHEMA = `
  PRAGMA auto_vacuum = FULL;
  CREATE TABLE sessions (id TEXT PRIMARY KEY, stamp TEXT NOT NULL, project TEXT NOT NULL, model TEXT) WITHOUT ROWID;
  CREATE TABLE turns (id INTEGER PRIMARY KEY, session TEXT NOT NULL, number INTEGER NOT NULL, entry TEXT NOT NULL, time INTEGER NOT NULL);
  CREATE INDEX turns_by_session ON turns (session);
  CREATE TABLE stretches (session TEXT, number INTEGER, key TEXT, PRIMARY KEY (session, number, key)) WITHOUT ROWID;
  CREATE TABLE vectors (key TEXT PRIMARY KEY, vector BLOB NOT NULL);
  CREATE VIRTUAL TABLE terms USING fts5(asked, answered, ran, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '_+#.'");
  PRAGMA user_version = ${TURN_INDEX_FORMAT}`;

export interface TurnFilter {
  project?: string;
  since?: number;
}

export interface TurnMatch {
  session: string;
  number: number;
  /** This id is the same in every fork that copied the turn. */
  entry: string;
  score: number;
}

export function whereOf({ since = 0, project }: TurnFilter): { where: string; values: (string | number)[] } {
  return project
    ? {
        where: "time >= ? AND session IN (SELECT id FROM sessions WHERE project = ?)",
        values: [since, project.toLowerCase()],
      }
    : { where: "time >= ?", values: [since] };
}

export const turnIndexPath = (context: Context): string =>
  join(context.folders.cache, "turns", `${vaultId(context.vault)}.sqlite`);

export const hasTurnIndex = (context: Context): boolean => existsSync(turnIndexPath(context));

function open(path: string): Database {
  createDatabaseFile(path);
  const database = new Database(path);
  try {
    if (database.version === 0) database.exec(SCHEMA);
    if (database.version !== TURN_INDEX_FORMAT) throw new Error("the index has another file format");
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

function remove(database: Database, session: string): void {
  database.run("DELETE FROM terms WHERE rowid IN (SELECT id FROM turns WHERE session = ?)", session);
  database.run("DELETE FROM turns WHERE session = ?", session);
  database.run("DELETE FROM stretches WHERE session = ?", session);
  database.run("DELETE FROM sessions WHERE id = ?", session);
}

function addTurn(database: Database, session: string, turn: Turn, number: number): void {
  const termsBy = (...speakers: string[]): string =>
    turn.passages.flatMap(({ speaker, text }) => (speakers.includes(speaker) ? contentTerms(text) : [])).join(" ");
  const row = database.run("INSERT INTO turns VALUES (NULL, ?, ?, ?, ?)", session, number, turn.id, turn.time);
  const terms = [termsBy("user"), termsBy("assistant", "subagent"), termsBy("tool")];
  database.run("INSERT INTO terms (rowid, asked, answered, ran) VALUES (?, ?, ?, ?)", row, ...terms);
}

async function refresh(database: Database, context: Context): Promise<void> {
  const stamps = new Map(listArchive(context).map(({ id, stamp }) => [id, stamp]));
  // Closing the database rolls back what an error leaves open.
  database.exec("BEGIN IMMEDIATE");
  let hasExpired = false;
  for (const { id, stamp } of database.all<{ id: string; stamp: string }>("SELECT id, stamp FROM sessions")) {
    hasExpired ||= !stamps.has(id);
    if (stamps.get(id) === stamp) stamps.delete(id);
    else remove(database, id);
  }
  // A deleted row's terms stay in the file until its segments are merged.
  if (hasExpired)
    database.exec(
      "INSERT INTO terms (terms) VALUES ('optimize'); DELETE FROM vectors WHERE key NOT IN (SELECT key FROM stretches)",
    );
  for (const [id, stamp] of stamps) {
    try {
      const session = await readArchive(context, id, (turn, number) => addTurn(database, id, turn, number));
      database.run("INSERT INTO sessions VALUES (?, ?, ?, NULL)", id, stamp, session?.project.toLowerCase() ?? "");
    } catch (error) {
      if (errorCode(error) !== "newer-format") throw error;
    }
  }
  database.exec("COMMIT");
}

/** `work` runs on the index of the archive's turns, which is first brought up to date, or rebuilt if it is damaged. */
export function withTurnIndex<T>(context: Context, work: (database: Database) => T | Promise<T>): Promise<T> {
  const path = turnIndexPath(context);
  return withLock(`${path}.lock`, LOCK_WAIT_MS, async () => {
    for (let isRetry = false; ; isRetry = true) {
      let database: Database | undefined;
      try {
        database = open(path);
        database.exec("PRAGMA secure_delete = ON; PRAGMA synchronous = OFF");
        await refresh(database, context);
        return await work(database);
      } catch (error) {
        if (isRetry || !(isDamage(error) || /already exists/.test(String(error)))) throw error;
      } finally {
        database?.close();
      }
      removeDatabaseFiles(path);
    }
  });
}
