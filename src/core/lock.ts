import { closeSync, openSync, renameSync, rmdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { errorCode, MementoError } from "./errors.js";
import { listFolder, makePrivateFolder, removeFile, statOf } from "./files.js";
import { hasStartTime, isRunning, processIdentity } from "./process-identity.js";
import { MINUTE_MS, sleep } from "./time.js";

/*
 * A lock is a folder that holds one file, named after its owner. Renaming a folder onto it succeeds only while it is
 * absent or empty, and a dead owner's file can be removed without any risk of removing a live one's. So a killed
 * holder frees the lock at once, where lock libraries make everyone wait out a time limit.
 */

/** Without a start time, a live pid may be a stranger's: such an owner must also have shown signs of life. */
const SILENCE_LIMIT_MS = 30 * MINUTE_MS;

export interface Lock {
  release(): void;
  /** Gives the lock to another process, which takes it up with `adoptLock`. */
  handTo(pid: number): void;
}

function held(folder: string, owner: string): Lock {
  const file = join(folder, owner);
  const heartbeat = hasStartTime(owner) ? undefined : setInterval(() => touch(file), MINUTE_MS).unref();
  return {
    release() {
      clearInterval(heartbeat);
      removeFile(file);
    },
    handTo(pid) {
      clearInterval(heartbeat);
      renameSync(file, join(folder, processIdentity(pid)));
    },
  };
}

function touch(file: string): void {
  if (statOf(file)) utimesSync(file, new Date(), new Date());
}

export function isLocked(folder: string): boolean {
  return listFolder(folder).some((owner) => {
    const file = join(folder, owner);
    const silent = !hasStartTime(owner) && Date.now() - (statOf(file)?.mtimeMs ?? 0) > SILENCE_LIMIT_MS;
    if (isRunning(owner) && !silent) return true;
    removeFile(file);
    return false;
  });
}

export function tryLock(folder: string): Lock | undefined {
  if (isLocked(folder)) return undefined;
  const owner = processIdentity(process.pid);
  const claim = `${folder}.${owner}`;
  makePrivateFolder(claim);
  closeSync(openSync(join(claim, owner), "w", 0o600));
  try {
    renameSync(claim, folder);
    return held(folder, owner);
  } catch (error) {
    removeFile(join(claim, owner));
    rmdirSync(claim);
    if (errorCode(error) === "ENOTEMPTY" || errorCode(error) === "EEXIST") return undefined;
    throw error;
  }
}

/** Takes up a lock that was handed to this process, or one that is free. */
export function adoptLock(folder: string): Lock | undefined {
  const owner = processIdentity(process.pid);
  return listFolder(folder).includes(owner) ? held(folder, owner) : tryLock(folder);
}

export async function waitForLock(folder: string, waitMs: number, take = tryLock): Promise<Lock> {
  const deadline = Date.now() + waitMs;
  for (let pause = 4; ; pause = Math.min(pause * 1.5, 100)) {
    const lock = take(folder);
    if (lock) return lock;
    if (Date.now() >= deadline) {
      throw new MementoError("busy", "Another Memento process is still at work", "Try again in a moment.");
    }
    await sleep(pause * (0.5 + Math.random()));
  }
}

export async function withLock<T>(folder: string, waitMs: number, work: () => T | Promise<T>): Promise<T> {
  const lock = await waitForLock(folder, waitMs);
  try {
    return await work();
  } finally {
    lock.release();
  }
}
