import { join } from "node:path";
import type { Context } from "../config/context.js";
import { createDatabaseFile, removeDatabaseFiles } from "../core/database-file.js";
import { statOf } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { Database } from "../core/sqlite.js";
import { isMementoVault, vaultKey } from "../vault/identity.js";
import { withholdingRules } from "./withheld.js";

/** The format must rise with any change to the tables, or to what is put into them (terms, previews, redaction). */
export const INDEX_FORMAT = 20;

const TABLES = {
  summary:
    "(recipe TEXT NOT NULL, notes INTEGER NOT NULL, length INTEGER NOT NULL, refreshed INTEGER NOT NULL, revision TEXT NOT NULL)",
  notes: `(id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL, role TEXT NOT NULL,
    title TEXT NOT NULL, folder TEXT NOT NULL, type TEXT, source TEXT, project TEXT, branch TEXT, certainty INTEGER,
    session TEXT, created INTEGER NOT NULL, modified INTEGER NOT NULL, tags TEXT NOT NULL, aliases TEXT NOT NULL,
    preview TEXT NOT NULL, problem TEXT, redacted_path TEXT, doubt TEXT, conflict TEXT,
    unreviewed INTEGER NOT NULL, feedback TEXT, not_on TEXT, imported_from TEXT, successor INTEGER)`,
  note_terms: "(note INTEGER PRIMARY KEY, titles TEXT NOT NULL, labels TEXT NOT NULL, body TEXT NOT NULL)",
  terms: "(term TEXT PRIMARY KEY, notes INTEGER, heads INTEGER, labels INTEGER) WITHOUT ROWID",
  names: "(name TEXT, note INTEGER, is_file_name INTEGER NOT NULL, PRIMARY KEY (name, note)) WITHOUT ROWID",
  links: `(source_note INTEGER, written TEXT NOT NULL, name TEXT NOT NULL, supersedes INTEGER, gives_way INTEGER,
    conflicts INTEGER, target INTEGER)`,
  files: "(file TEXT, note INTEGER, PRIMARY KEY (file, note)) WITHOUT ROWID",
  // The kind is always, command, edit or error. The project is empty for a note that applies everywhere.
  triggers:
    "(project TEXT, kind TEXT, note INTEGER, pattern TEXT, PRIMARY KEY (project, kind, note, pattern)) WITHOUT ROWID",
};

const LOOKUPS = [
  "notes (project, created) WHERE project IS NOT NULL",
  "notes (project, created) WHERE certainty >= 4",
  "notes (project, created) WHERE role = 'open-work'",
  "notes (role) WHERE role = 'withheld'",
  "notes (session) WHERE session IS NOT NULL",
  "notes (project, created) WHERE doubt IS NOT NULL",
  "notes (conflict) WHERE conflict IS NOT NULL",
  "notes (created) WHERE unreviewed",
  "notes (imported_from) WHERE imported_from IS NOT NULL",
  "names (note)",
  "links (source_note)",
  "links (target) WHERE supersedes",
  "links (target) WHERE gives_way",
  "notes (successor) WHERE successor IS NOT NULL",
  "links (name)",
  "links (target)",
  "files (note)",
  "triggers (note)",
  "notes (project, branch, created) WHERE branch IS NOT NULL",
];

export interface IndexSummary {
  recipe: string;
  notes: number;
  /** This counts the terms in all the notes' bodies. */
  length: number;
  /** The last full refresh began at this time, which is 0 while the first is under way. */
  refreshed: number;
  /** This random value changes whenever the notes do. */
  revision: string;
}

export const indexPath = ({ folders, vault }: Context): string =>
  join(folders.cache, "index", `${vaultKey(vault)}.sqlite`);

/** The recipe covers all that the rows depend on, apart from the files. */
const recipeOf = (context: Context): string =>
  fingerprint(JSON.stringify([isMementoVault(context), context.settings.project_rules, withholdingRules(context)]));

export function readSummary(database: Database): IndexSummary {
  const summary = database.get<IndexSummary>("SELECT * FROM summary");
  if (!summary) throw new Error("the index is corrupt: it has no summary");
  return summary;
}

export function isCurrent(database: Database, context: Context): boolean {
  return database.version === INDEX_FORMAT && readSummary(database).recipe === recipeOf(context);
}

function createTables(database: Database, context: Context): void {
  // Virtual tables go first, and take their own tables with them.
  const tables = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rootpage";
  for (const { name } of database.all<{ name: string }>(tables)) {
    database.exec(`DROP TABLE IF EXISTS "${name.replaceAll('"', '""')}"`);
  }
  for (const [name, columns] of Object.entries(TABLES)) database.exec(`CREATE TABLE ${name} ${columns}`);
  for (const [number, lookup] of LOOKUPS.entries()) database.exec(`CREATE INDEX lookup_${number} ON ${lookup}`);
  database.exec(`CREATE VIRTUAL TABLE postings USING fts5(
    terms, content = '', detail = none, columnsize = 0, tokenize = "ascii tokenchars '_+#.'")`);
  database.run("INSERT INTO summary VALUES (?, 0, 0, 0, hex(randomblob(8)))", recipeOf(context));
  database.exec(`PRAGMA user_version = ${INDEX_FORMAT}`);
}

/** An index that is missing or outdated starts empty. */
export function openForWriting(context: Context): Database {
  const path = indexPath(context);
  createDatabaseFile(path);
  const database = new Database(path, { busyMs: 60_000 });
  try {
    database.useWriteAheadLog();
    if (!isCurrent(database, context)) {
      database.transaction(() => isCurrent(database, context) || createTables(database, context));
    }
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** The index starts empty and lasts as long as its connection. */
export function openInMemory(context: Context): Database {
  const database = new Database(":memory:");
  createTables(database, context);
  return database;
}

/** The index opens as it is, for a caller that cannot wait. The result is undefined when it is missing or outdated. */
export function openForReading(context: Context): Database | undefined {
  const path = indexPath(context);
  if (!statOf(path)) return undefined;
  const database = new Database(path, { busyMs: 50 });
  let usable = false;
  try {
    usable = isCurrent(database, context);
    return usable ? database : undefined;
  } finally {
    if (!usable) database.close();
  }
}

export function discardIndex(context: Context): void {
  removeDatabaseFiles(indexPath(context));
}

/** An error counts as damage if only a rebuild can mend it. */
export function isDamage(error: unknown): boolean {
  return /malformed|not a database|corrupt|no such (?:table|column)|vtable constructor|file format/i.test(
    String(error),
  );
}

export function isUnwritable(error: unknown): boolean {
  return /\b(?:EACCES|EPERM|EROFS|ENOSPC|ENOTDIR)\b|readonly database|unable to open|disk is full|ENOENT.*mkdir/i.test(
    String(error),
  );
}

export function markRefreshed(database: Database, began: number): void {
  database.run("UPDATE summary SET refreshed = ?", began);
}
