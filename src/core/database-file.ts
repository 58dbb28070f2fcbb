import { closeSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { makePrivateFolder, removeFile, statOf } from "./files.js";

/**
 * Makes the file for its owner alone, and SQLite gives its side files the same mode. One that exists is not opened:
 * closing it would drop the locks that this process holds on it.
 */
export function createDatabaseFile(path: string): void {
  if (statOf(path)) return;
  makePrivateFolder(dirname(path));
  closeSync(openSync(path, "a", 0o600));
}

export function removeDatabaseFiles(path: string): void {
  for (const suffix of ["-wal", "-shm", "-journal", ""]) removeFile(path + suffix);
}
