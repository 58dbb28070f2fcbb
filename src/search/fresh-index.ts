import type { Context } from "../config/context.js";
import { withReadableDatabase } from "../config/read-only-home.js";
import { MementoError } from "../core/errors.js";
import { statOf } from "../core/files.js";
import type { Database } from "../core/sqlite.js";
import { refuseEmptyMountPoint } from "../vault/presence.js";
import { findChanges } from "./changes.js";
import {
  discardIndex,
  indexPath,
  isDamage,
  isUnwritable,
  markRefreshed,
  openForReading,
  openForWriting,
  openInMemory,
} from "./index-file.js";
import { type IndexedVault, vaultContexts } from "./indexed-vaults.js";

async function openFresh(context: Context, open: (context: Context) => Database): Promise<Database> {
  const database = open(context);
  try {
    const began = Date.now();
    const changes = findChanges(database, context.vault);
    if (changes.written.length + changes.removed.length > 0) {
      // The parsers and the redactor cost more to load than all the rest of a search.
      const { applyChanges } = await import("./index-writer.js");
      applyChanges(database, context, changes);
    } else {
      // The time of this look is all that gets written, and is not worth four waits for the disk.
      database.exec("PRAGMA synchronous = OFF");
    }
    markRefreshed(database, began);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

export function requireFolder(context: Context): void {
  const { vault } = context;
  refuseEmptyMountPoint(context);
  if (statOf(vault)?.isDirectory()) return;
  throw new MementoError(
    "no-vault",
    `There is no folder at ${vault}`,
    "Run `memento install`, or name one with --dir.",
  );
}

/**
 * `read` runs on the up-to-date index of `context.vault`. If the index is damaged, it is rebuilt and `read` runs again.
 */
export async function withFreshIndex<T>(context: Context, read: (database: Database) => T | Promise<T>): Promise<T> {
  requireFolder(context);
  for (let isRetry = false; ; isRetry = true) {
    let database: Database | undefined;
    try {
      database = await openFresh(context, openForWriting).catch((error) => {
        if (!isUnwritable(error)) throw error;
        // An agent's sandbox may forbid the cache. A copy gives the same answer, and so, more slowly, does a new index.
        const openCopy = () => withReadableDatabase(context, indexPath(context), openForWriting);
        return openFresh(context, openCopy).catch(() => openFresh(context, openInMemory));
      });
      return await read(database);
    } catch (error) {
      if (isRetry || !isDamage(error)) throw error;
    } finally {
      database?.close();
    }
    discardIndex(context);
  }
}

/** The worker keeps the index fresh itself, so its tasks need not look at every file again. */
export async function withWorkersIndex<T>(context: Context, read: (database: Database) => T | Promise<T>): Promise<T> {
  const database = openForReading(context);
  if (!database) return withFreshIndex(context, read);
  try {
    return await read(database);
  } finally {
    database.close();
  }
}

/** This works like `withFreshIndex`, on the vault and its `extra_vaults`. */
export function withFreshIndexes<T>(
  context: Context,
  purpose: "search" | "recall",
  read: (indexedVaults: IndexedVault[]) => T | Promise<T>,
): Promise<T> {
  const open = async ([next, ...rest]: Context[], indexedVaults: IndexedVault[]): Promise<T> =>
    next
      ? withFreshIndex(next, (database) =>
          open(rest, [...indexedVaults, { vault: next.vault, isExtra: next !== context, database }]),
        )
      : read(indexedVaults);
  return open(vaultContexts(context, purpose), []);
}
