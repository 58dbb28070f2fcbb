import type { Context } from "../config/context.js";
import { statOf } from "../core/files.js";
import type { Database } from "../core/sqlite.js";
import { findChanges } from "../search/changes.js";
import { discardIndex, indexPath, isCurrent, isDamage, openForReading, readSummary } from "../search/index-file.js";
import { type IndexedVault, vaultContexts } from "../search/indexed-vaults.js";

/** Up to this many notes, looking at every file is cheaper than starting the worker to do it. */
const FEW_NOTES = 150;
/** A refresh costs more in a larger vault, so there it is due less often. */
const TRUSTED_MS = { perNote: 10, most: 120_000 };

function mayBeStale({ database, vault }: IndexedVault): boolean {
  const { notes, refreshed } = readSummary(database);
  // A folder changes when a file in it is added, renamed or deleted, though not when one is edited in place.
  const hasNewEntries = [vault, `${vault}/notes`].some((folder) => (statOf(folder)?.ctimeMs ?? 0) >= refreshed + 1);
  if (notes > FEW_NOTES || refreshed === 0) {
    return hasNewEntries || Math.abs(Date.now() - refreshed) > Math.min(notes * TRUSTED_MS.perNote, TRUSTED_MS.most);
  }
  const { written, removed } = findChanges(database, vault);
  return written.length + removed.length > 0;
}

/**
 * The pool serves the indexes as they are, since hooks neither build nor wait. The MCP server keeps them open between
 * calls.
 */
export class IndexPool {
  private readonly open = new Map<string, { database: Database; inode?: number }>();

  /** `read` runs unless there is no index. `isStale` says whether the worker should look at the files. */
  use<T>(context: Context, read: (indexedVaults: IndexedVault[]) => T): { result?: T; isStale: boolean } {
    const contexts = vaultContexts(context, "recall");
    try {
      const indexedVaults = contexts.flatMap((each) => {
        const database = this.database(each);
        return database ? { vault: each.vault, isExtra: each !== context, database } : [];
      });
      const result = indexedVaults.length > 0 ? read(indexedVaults) : undefined;
      return { result, isStale: indexedVaults.length < contexts.length || indexedVaults.some(mayBeStale) };
    } catch (error) {
      this.close();
      if (!isDamage(error)) throw error;
      // The worker might never touch the damaged page, so the file goes now.
      for (const each of contexts) discardIndex(each);
      return { isStale: true };
    }
  }

  close(): void {
    for (const { database } of this.open.values()) database.close();
    this.open.clear();
  }

  private database(context: Context): Database | undefined {
    const path = indexPath(context);
    const inode = statOf(path)?.ino;
    const kept = this.open.get(path);
    if (kept && kept.inode === inode && isCurrent(kept.database, context)) return kept.database;
    this.open.delete(path);
    kept?.database.close();
    const database = openForReading(context);
    if (database) this.open.set(path, { database, inode });
    return database;
  }
}
