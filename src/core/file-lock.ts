import { Database } from "./sqlite.js";

/*
 * The kernel's lock on a file shows in every PID namespace, and ends with its process. Node has no call for it, so
 * SQLite takes it. The file is empty until it has been locked. The holder must not open it by other means, since
 * closing it would drop the lock.
 */

/**
 * The file must be empty. The result is a function that unlocks it, or undefined if locking fails, as on a full disk.
 */
export function lockFile(path: string): (() => void) | undefined {
  let database: Database | undefined;
  try {
    database = new Database(path, { busyMs: 0 });
    database.exec(
      "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE; PRAGMA user_version = 1",
    );
    return () => database?.close();
  } catch {
    database?.close();
    return undefined;
  }
}

export function isFileLocked(path: string): boolean {
  let database: Database | undefined;
  try {
    database = new Database(path, { readOnly: true, busyMs: 0 });
    database.exec("PRAGMA user_version");
    return false;
  } catch (error) {
    return /locked|busy/.test(String(error));
  } finally {
    database?.close();
  }
}
