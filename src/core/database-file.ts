import { closeSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { makePrivateFolder, removeFile, statOf } from "./files.js";

/**
 * The file is made for its owner alone, and SQLite gives its side files the same mode. An existing file is not opened,
 * since closing it would drop the locks that this process holds on it.
 */
export function createDatabaseFile(path: string): void {
  if (statOf(path)) return;
  makePrivateFolder(dirname(path));
  closeSync(openSync(path, "a", 0o600));
}

export function removeDatabaseFiles(path: string): void {
  for (const suffix of ["-wal", "-shm", "-journal", ""]) removeFile(path + suffix);
}
