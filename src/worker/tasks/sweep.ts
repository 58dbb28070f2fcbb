import { existsSync } from "node:fs";
import type { Context } from "../../config/context.js";
import { removeFile } from "../../core/files.js";
import type { Ledger } from "../../queue/ledger.js";
import { sweepRequest } from "../../queue/worker-process.js";
import { sweep } from "../../triage/sweep.js";
import { runTask } from "./task.js";

/** Queues the sessions that ended without a hook, if the start of a session has asked for that. */
export async function sweepIfRequested(context: Context, ledger: Ledger): Promise<void> {
  if (!existsSync(sweepRequest(context.folders))) return;
  await runTask(context, "sweep", () => sweep(context, ledger));
  removeFile(sweepRequest(context.folders));
}
