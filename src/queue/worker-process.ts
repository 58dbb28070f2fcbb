import { join } from "node:path";
import type { Context } from "../config/context.js";
import type { Folders } from "../config/folders.js";
import { startDetached } from "../core/detached-process.js";
import { tryBriefLock } from "../core/lock.js";
import { packagePath } from "../core/package.js";

export const workerLock = (folders: Folders): string => join(folders.state, "worker.lock");

/** SessionStart leaves this file for a worker that is already running. */
export const sweepRequest = (folders: Folders): string => join(folders.state, "sweep-requested");

/** SessionStart leaves this file too, so that the worker asks the remote for news, though it has nothing to send. */
export const syncRequest = (folders: Folders): string => join(folders.state, "sync-requested");

/** The collector would otherwise let a long transcript's garbage pile up. */
export const WORKER_NODE_FLAGS = ["--max-semi-space-size=4"];

/**
 * The worker starts detached, unless one is running: that one checks the queue again after it releases its lock. The
 * lock is taken first and handed over, so that a burst of hooks starts one process.
 */
export function wakeWorker({ env, folders, vault, ownVault }: Context): void {
  const lock = tryBriefLock(workerLock(folders));
  if (!lock) return;
  const pid = startDetached(
    process.execPath,
    [...WORKER_NODE_FLAGS, packagePath("dist", "worker.mjs"), vault, ownVault],
    {
      cwd: folders.state,
      // The launcher hides extra certificates from hooks, which they slow down; the worker may need them.
      env: { NODE_EXTRA_CA_CERTS: env.MEMENTO_EXTRA_CA_CERTS, ...env },
    },
  );
  if (pid) lock.handTo(pid);
  else lock.release();
}
