import { MementoError } from "./errors.js";
import type { Database } from "./sqlite.js";

/** Deleted rows stay readable in free pages and in the write-ahead log until both are written anew. */
export function wipeFreeSpace(database: Database): void {
  database.exec("VACUUM");
  if (database.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")?.busy)
    throw new MementoError("busy", "Another process is reading it", "The worker tries again.");
}
