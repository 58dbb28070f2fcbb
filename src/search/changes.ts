import { type Stats, statSync } from "node:fs";
import type { Database } from "../core/sqlite.js";
import { isLogseqBackup } from "../vault/logseq.js";
import { listNotePaths } from "../vault/paths.js";

/** The change time catches an edit that keeps the size and puts the modification time back. */
export const stampOf = (stats: Stats): string => `${stats.size}:${Math.round(stats.ctimeMs * 1000)}:${stats.ino}`;

export function statNote(vault: string, path: string): Stats | undefined {
  try {
    return statSync(`${vault}/${path}`, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function isUnchanged(vault: string, path: string, stamp: string | undefined): boolean {
  const stats = statNote(vault, path);
  return stats !== undefined && stampOf(stats) === stamp;
}

export interface Changes {
  written: string[];
  removed: string[];
}

/** The files are compared with the index, and no note is read. */
export function findChanges(database: Database, vault: string): Changes {
  // One JSON text crosses from SQLite several times faster than a row for each note.
  const row = database.get<{ pairs: string }>("SELECT json_group_array(json_array(path, stamp)) AS pairs FROM notes");
  const stamps = new Map<string, string>(JSON.parse(row?.pairs ?? "[]"));
  const written = listNotePaths(vault).filter((path) => {
    if (isLogseqBackup(path)) return false;
    const stamp = stamps.get(path);
    stamps.delete(path);
    return stamp === undefined || !isUnchanged(vault, path, stamp);
  });
  return { written, removed: [...stamps.keys()] };
}
