import { join } from "node:path";
import type { Context } from "../config/context.js";
import { createDatabaseFile, removeDatabaseFiles } from "../core/database-file.js";
import { Database } from "../core/sqlite.js";
import { isDamage } from "../search/index-file.js";
import { vaultKey } from "../vault/identity.js";
import { vectorsFolder } from "./locations.js";

/** Raise it with any change to the table, to how notes are cut into passages, or to redaction. */
export const VECTORS_FORMAT = 2;

/** Ids only grow, and a changed note gets a new one, so a reader catches up by reading those past its last. */
const TABLES = `
  CREATE TABLE IF NOT EXISTS summary (model TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS notes (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL,
    digest TEXT NOT NULL, scales BLOB NOT NULL, vectors BLOB NOT NULL, passages TEXT NOT NULL);
  CREATE INDEX IF NOT EXISTS by_digest ON notes (digest);
  CREATE INDEX IF NOT EXISTS stamps ON notes (path, stamp);
  PRAGMA user_version = ${VECTORS_FORMAT}`;

/** This byte stands for zero. */
export const ZERO = 128;

/** Each component takes one byte, and its value is `(byte - ZERO) * scale`. */
export interface PackedVector {
  bytes: Uint8Array;
  scale: number;
}

export function pack(vector: Float32Array): PackedVector {
  const scale = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) / (ZERO - 1) || 1;
  return { bytes: Uint8Array.from(vector, (value) => Math.round(value / scale) + ZERO), scale };
}

/** A note's row has a scale, a vector and a text for each of its passages, in the same order. */
export interface VectorRow {
  scales: Uint8Array;
  vectors: Uint8Array;
  /** This is a JSON array. */
  passages: string;
}

export const floatsOf = (bytes: Uint8Array): Float32Array => new Float32Array(new Uint8Array(bytes).buffer);

export function toRow(passages: string[], vectors: PackedVector[]): VectorRow {
  return {
    scales: new Uint8Array(Float32Array.from(vectors, ({ scale }) => scale).buffer),
    vectors: Buffer.concat(vectors.map(({ bytes }) => bytes)),
    passages: JSON.stringify(passages),
  };
}

export function vectorsByPassage(row: VectorRow): [string, PackedVector][] {
  const scales = floatsOf(row.scales);
  const width = row.vectors.length / scales.length;
  return (JSON.parse(row.passages) as string[]).map((text, at) => [
    text,
    { bytes: row.vectors.subarray(at * width, (at + 1) * width), scale: scales[at] as number },
  ]);
}

export const storePath = ({ folders, vault }: Context): string =>
  join(vectorsFolder(folders), `${vaultKey(vault)}.sqlite`);

export function discardStore(context: Context): void {
  removeDatabaseFiles(storePath(context));
}

function openIfCurrent(context: Context): Database | undefined {
  const [path, model] = [storePath(context), context.settings.semantic_model];
  createDatabaseFile(path);
  const store = new Database(path, { busyMs: 60_000 });
  try {
    store.useWriteAheadLog();
    // The text of a note that was forgotten must not linger in a free page.
    store.exec("PRAGMA secure_delete = ON");
    if (store.version === 0) {
      store.transaction(() => {
        store.exec(TABLES);
        store.run("INSERT INTO summary SELECT ? WHERE NOT EXISTS (SELECT 1 FROM summary)", model);
      });
    }
    if (store.version === VECTORS_FORMAT && store.get("SELECT 1 FROM summary WHERE model = ?", model)) return store;
  } catch (error) {
    if (!isDamage(error)) {
      store.close();
      throw error;
    }
  }
  store.close();
  return undefined;
}

/** The store holds the vectors of `context.vault`. One that is damaged, outdated or of another model starts empty. */
export function openStore(context: Context): Database {
  const current = openIfCurrent(context);
  if (current) return current;
  discardStore(context);
  const fresh = openIfCurrent(context);
  if (!fresh) throw new Error(`${storePath(context)} is being written for another model`);
  return fresh;
}
