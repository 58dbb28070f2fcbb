import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { buildAndInstall } from "./build.js";
import {
  args,
  earlySessions,
  failureFile,
  isInstalled,
  launcher,
  readJson,
  readyStamp,
  workFolder,
  writeRecord,
} from "./places.js";

/*
 * This process builds and installs the program, or waits for the one that does. If a hook started it, it then runs that
 * hook. It has the session's environment, so the session keeps its route and its off switch, and no key is stored.
 */

const LOCK_LIMIT_MS = 30 * 60_000;
const UNATTENDED_RETRY_MS = 60 * 60_000;
const lock = join(workFolder, "lock");
const [task, event, payload] = args;
const { env } = process;
const startedAt = Date.now();

const remove = (path) => rmSync(path, { force: true });

function isLockStale() {
  try {
    process.kill(Number(readlinkSync(lock)), 0);
    // After a restart, the number may be another process's.
    return Math.abs(Date.now() - lstatSync(lock).mtimeMs) > LOCK_LIMIT_MS;
  } catch (error) {
    return error.code !== "ENOENT";
  }
}

async function takeLock() {
  mkdirSync(workFolder, { recursive: true, mode: 0o700 });
  for (;;) {
    try {
      return symlinkSync(String(process.pid), lock);
    } catch (error) {
      if (error.code !== "EEXIST") throw error;
    }
    if (isLockStale()) remove(lock);
    else await new Promise((resolve) => setTimeout(resolve, 200));
  }
}

function recordFailure({ message }) {
  const problem = `Memento's plugin could not be ${isInstalled() ? "brought up to date" : "set up"}: ${message}.`;
  const earlier = readJson(failureFile);
  writeRecord(failureFile, {
    problem,
    mend: "It tries again when you next start Claude Code.",
    shown: earlier?.problem === problem && earlier.shown,
    time: Date.now(),
  });
}

/** A session's start tries again, unless it waited for the attempt that failed. Scripts may start many, so theirs rest. */
function isRetryDue({ time }) {
  if (event !== "start" && event !== "late-start") return false;
  const rest = env.CLAUDE_CODE_SESSION_ATTENDED === "0" ? UNATTENDED_RETRY_MS : 0;
  // A failure from the future was recorded by a wrong clock.
  return time < startedAt - rest || time > Date.now();
}

function setUpOnce() {
  const failure = readJson(failureFile);
  if (failure ? !isRetryDue(failure) : isInstalled() && existsSync(readyStamp)) return;
  try {
    buildAndInstall();
    writeRecord(readyStamp, {});
    for (const name of readdirSync(workFolder)) if (name.endsWith(".failed")) remove(join(workFolder, name));
  } catch (error) {
    recordFailure(error);
  }
}

/** Should this process not see the build succeed, the next install reads this (src/setup/early-sessions.ts). */
function recordSession() {
  const file = join(earlySessions, `${process.pid}-${Date.now()}.json`);
  writeRecord(file, {
    sessionId: JSON.parse(payload).session_id,
    sessionPid: Number(env.CLAUDE_PID) || undefined,
    waiterPid: process.pid,
    time: Date.now(),
    disable: env.MEMENTO_DISABLE,
    login: env.CLAUDE_CONFIG_DIR,
    vault: env.MEMENTO_VAULT_PATH,
    projectFolder: env.CLAUDE_PROJECT_DIR,
    variables: Object.keys(env).filter((name) => env[name]),
  });
  return file;
}

async function main() {
  const record = task === "replay" && recordSession();
  await takeLock();
  try {
    setUpOnce();
    if (record && isInstalled()) {
      spawnSync(launcher, ["hook", event], { input: payload, env: { ...env, CLAUDE_ENV_FILE: undefined } });
      remove(record);
    }
  } finally {
    remove(lock);
  }
}

main();
