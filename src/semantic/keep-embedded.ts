import { existsSync } from "node:fs";
import type { Context } from "../config/context.js";
import { isLocked, tryLock, waitForLock } from "../core/lock.js";
import type { Database } from "../core/sqlite.js";
import { withFreshIndex } from "../search/fresh-index.js";
import { isDamage, openForReading } from "../search/index-file.js";
import { vaultContexts } from "../search/indexed-vaults.js";
import { type Backlog, findBacklog, isEmpty } from "./backlog.js";
import { embedNotes } from "./embed-notes.js";
import { openEmbedder } from "./embedder.js";
import { isSemanticOn } from "./locations.js";
import { discardStore, openStore, storePath } from "./vector-store.js";

export interface Watcher {
  note(text: string): void;
  progress(label: string, done: number, total: number): void;
}

/** This many notes take a few seconds. Whoever asks a question waits for no more than this. */
const FEW_NOTES = 100;

const embeddingLock = (context: Context): string => `${storePath(context)}.lock`;

async function withStore<T>(context: Context, work: (store: Database) => T | Promise<T>): Promise<T> {
  for (let isRetry = false; ; isRetry = true) {
    const store = openStore(context);
    try {
      return await work(store);
    } catch (error) {
      if (isRetry || !isDamage(error)) throw error;
    } finally {
      store.close();
    }
    discardStore(context);
  }
}

function workOff(context: Context, store: Database, backlog: Backlog, watcher?: Watcher): Promise<void> {
  return embedNotes(context, store, backlog, {
    openEmbedder: () => openEmbedder(context),
    onProgress: (done, total) => watcher?.progress("Embedding notes", done, total),
    // `semantic off` and `uninstall` remove the store.
    shouldStop: () => !existsSync(storePath(context)),
  });
}

/** The backlog is embedded only if it is small. The result is the number of notes that are left. */
export function embedFew(context: Context, index: Database): Promise<number> {
  return withStore(context, async (store) => {
    const { missing, removed } = findBacklog(index, store);
    const left = missing.length > FEW_NOTES ? missing.length : 0;
    await workOff(context, store, { missing: left > 0 ? [] : missing, removed });
    return left;
  });
}

/** The promise resolves when every note of `index` is embedded. */
export function embedAll(context: Context, index: Database, watcher?: Watcher): Promise<void> {
  return withStore(context, async (store) => {
    if (isLocked(embeddingLock(context))) watcher?.note("Waiting for the embedding that is under way…");
    const lock = await waitForLock(embeddingLock(context), Infinity);
    try {
      const backlog = findBacklog(index, store);
      await workOff(context, store, backlog, backlog.missing.length > FEW_NOTES ? watcher : undefined);
    } finally {
      lock.release();
    }
  });
}

/** Every note of the vault and its `extra_vaults` is embedded. */
export async function embedVaults(context: Context, watcher: Watcher): Promise<void> {
  if (!isSemanticOn(context)) return;
  for (const each of vaultContexts(context, "search")) {
    await withFreshIndex(each, (index) => embedAll(each, index, watcher));
  }
}

/** The backlog is measured against the index as it is, without a refresh. */
export async function currentBacklog(context: Context): Promise<Backlog> {
  const index = openForReading(context);
  if (!index) return { missing: [], removed: [] };
  return withStore(context, (store) => findBacklog(index, store)).finally(() => index.close());
}

/**
 * The worker leaves a vault to a process that is already embedding it, which looks again after it releases the lock.
 */
export async function embedInBackground(context: Context, beforeWork: () => void): Promise<void> {
  for (const each of vaultContexts(context, "search")) {
    while (isSemanticOn(each)) {
      const backlog = await currentBacklog(each);
      const lock = isEmpty(backlog) ? undefined : tryLock(embeddingLock(each));
      if (!lock) break;
      beforeWork();
      await withStore(each, (store) => workOff(each, store, backlog)).finally(lock.release);
      if (!existsSync(storePath(each))) return;
    }
  }
}
