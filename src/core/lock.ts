import { closeSync, openSync, renameSync, rmdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { errorCode, MementoError } from "./errors.js";
import { isFileLocked, lockFile } from "./file-lock.js";
import { listFolder, makePrivateFolder, removeFile, statOf } from "./files.js";
import { hasStartTime, isRunning, processIdentity, sharesKernel } from "./process-identity.js";
import { MINUTE_MS, sleep, steadyNow } from "./time.js";

/*
 * A lock is a folder that holds one file, named after its owner. Renaming a folder onto it succeeds only while it is
 * absent or empty, and a dead owner's file can be removed without any risk of removing a live one's. So a killed
 * holder frees the lock at once, where lock libraries make everyone wait out a time limit. Where the owner's pid
 * proves nothing, the kernel's lock on its file does; failing that, the owner must have touched the file lately.
 */

const HEARTBEAT_MS = 3000;
/** A live pid without a start time is rarely a stranger's, so it is given far longer than an owner out of sight. */
const SILENCE_LIMIT_MS = { outOfSight: 15_000, livePid: 30 * MINUTE_MS };

export interface Lock {
  release(): void;
}

interface BriefLock extends Lock {
  /** The lock passes to another process, which takes it up with `adoptLock`. */
  handTo(pid: number): void;
}

function briefly(folder: string, owner: string): BriefLock {
  const file = join(folder, owner);
  return {
    release: () => removeFile(file),
    handTo: (pid) => renameSync(file, join(folder, processIdentity(pid))),
  };
}

function held(folder: string, owner: string): Lock {
  const file = join(folder, owner);
  let unlock = lockFile(file);
  const heartbeat = setInterval(() => touch(file), HEARTBEAT_MS).unref();
  return {
    release() {
      clearInterval(heartbeat);
      removeFile(file);
      unlock?.();
      unlock = undefined;
    },
  };
}

function touch(file: string): void {
  try {
    utimesSync(file, new Date(), new Date());
  } catch {
    // A missed heartbeat must not end the work that the lock guards.
  }
}

function isAlive(owner: string, file: string): boolean {
  const running = isRunning(owner);
  if (running === false || (running && hasStartTime(owner))) return running;
  const stats = statOf(file);
  if (!stats) return false;
  if (stats.size > 0) {
    if (isFileLocked(file)) return true;
    if (sharesKernel(owner)) return false;
  }
  return Math.abs(Date.now() - stats.mtimeMs) <= SILENCE_LIMIT_MS[running ? "livePid" : "outOfSight"];
}

/** The check changes nothing, so it works in a home that cannot be written to. */
export function isLocked(folder: string): boolean {
  return listFolder(folder).some((owner) => isAlive(owner, join(folder, owner)));
}

export const holdsLock = (folder: string): boolean => listFolder(folder).includes(processIdentity(process.pid));

function claim<Held>(folder: string, hold: (folder: string, owner: string) => Held): Held | undefined {
  for (const owner of listFolder(folder)) {
    if (isAlive(owner, join(folder, owner))) return undefined;
    removeFile(join(folder, owner));
  }
  const owner = processIdentity(process.pid);
  const offer = `${folder}.${owner}`;
  makePrivateFolder(offer);
  closeSync(openSync(join(offer, owner), "w", 0o600));
  try {
    renameSync(offer, folder);
  } catch (error) {
    removeFile(join(offer, owner));
    rmdirSync(offer);
    if (errorCode(error) === "ENOTEMPTY" || errorCode(error) === "EEXIST") return undefined;
    throw error;
  }
  return hold(folder, owner);
}

export const tryLock = (folder: string): Lock | undefined => claim(folder, held);

/** A brief lock suits a hook, which lets go or hands over within moments and has no time to load SQLite. */
export const tryBriefLock = (folder: string): BriefLock | undefined => claim(folder, briefly);

/** This process takes up a lock that was handed to it, or one that is free. */
export function adoptLock(folder: string): Lock | undefined {
  return holdsLock(folder) ? held(folder, processIdentity(process.pid)) : tryLock(folder);
}

export async function waitForLock(folder: string, waitMs: number, take = tryLock): Promise<Lock> {
  const deadline = steadyNow() + waitMs;
  for (let pause = 4; ; pause = Math.min(pause * 1.5, 100)) {
    const lock = take(folder);
    if (lock) return lock;
    if (steadyNow() >= deadline) {
      throw new MementoError("busy", "Another Memento process is still at work", "Try again in a moment.");
    }
    await sleep(pause * (0.5 + Math.random()));
  }
}

export async function withLock<T>(
  folder: string,
  waitMs: number,
  work: () => T | Promise<T>,
  take = tryLock,
): Promise<T> {
  const lock = await waitForLock(folder, waitMs, take);
  try {
    return await work();
  } finally {
    lock.release();
  }
}
