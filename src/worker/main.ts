import { loadContext } from "../config/context.js";
import { findFolders } from "../config/folders.js";
import { errorCode } from "../core/errors.js";
import { adoptLock, waitForLock } from "../core/lock.js";
import { problemText } from "../core/problem-text.js";
import { logActivity } from "../queue/activity-log.js";
import { raiseNotice } from "../queue/notice.js";
import { workerLock } from "../queue/worker-process.js";
import { embedAfterJobs } from "./embed.js";
import { runWorker } from "./pipeline.js";
import { uploadAfterJobs } from "./tasks/postgres.js";

/* A hook starts this program, detached. pipeline.ts holds what it does, which `memento work` does too. */

/** The hook that started us may not have handed over its lock yet. */
const HANDOVER_WAIT_MS = 3000;

async function main(): Promise<void> {
  const folders = findFolders(process.env);
  try {
    const lock = await waitForLock(workerLock(folders), HANDOVER_WAIT_MS, adoptLock);
    // We run in another folder than our starter, so a relative vault path comes resolved, as an argument.
    const [, , vault, ownVault] = process.argv;
    const context = await loadContext({ ...process.env, MEMENTO_VAULT_PATH: ownVault }, vault);
    await runWorker(context, lock, { keepToRoute: true });
    await embedAfterJobs(context);
    await uploadAfterJobs(context);
  } catch (error) {
    if (errorCode(error) !== "busy") {
      logActivity(folders, "worker failed", { problem: problemText(error) });
      raiseNotice(folders, problemText(error));
      process.exitCode = 1;
    }
  }
}

void main();
