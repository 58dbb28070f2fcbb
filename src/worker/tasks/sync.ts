import { existsSync } from "node:fs";
import { isPaused } from "../../config/off-switches.js";
import { removeFile } from "../../core/files.js";
import { syncRequest } from "../../queue/worker-process.js";
import { runTask, type TaskContext } from "./task.js";

/** Each vault whose remote the user has named is synced, if a session has started or there is something new to send. */
export async function autoSync({ context }: Pick<TaskContext, "context">): Promise<void> {
  const isRequested = existsSync(syncRequest(context.folders));
  removeFile(syncRequest(context.folders));
  if (!context.settings.auto_sync || isPaused(context.folders)) return;
  const { syncInBackground } = await import("../../sync/background.js");
  const { listTeamVaults } = await import("../../sync/promote/team-vaults.js");
  const own = { ...context, vault: context.ownVault };
  for (const { vault } of [own, ...listTeamVaults(own)])
    await runTask(context, "sync", () => syncInBackground({ ...context, vault }, isRequested));
}

/**
 * This sync runs before the queue, whose model calls can take minutes: a session that has just started wants the other
 * machines' notes.
 */
export async function syncForSession(taskContext: Pick<TaskContext, "context">): Promise<void> {
  if (existsSync(syncRequest(taskContext.context.folders))) await autoSync(taskContext);
}
