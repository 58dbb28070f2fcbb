import type { Context } from "../config/context.js";
import { listUncommitted } from "../vault/git.js";
import { heldBackIn } from "../vault/held-back.js";
import { isSynced } from "./file-kinds.js";
import { raiseFirstPushNotice, raiseLossNotice } from "./notices.js";
import { VaultRepository } from "./repository.js";
import { readSyncState } from "./state.js";
import { remoteOfVault } from "./status.js";
import { syncVault } from "./sync.js";

/** An unrequested sync uses the network only for a new commit, so that a worker which is woken often stays quiet. */
export async function syncInBackground(context: Context, isRequested: boolean): Promise<void> {
  if (!(await remoteOfVault(context))?.isNamed) return;
  const isHeld = heldBackIn(context);
  const isUncommitted =
    !context.settings.auto_commit &&
    (await listUncommitted(new VaultRepository(context).git)).some(({ path }) => isSynced(path) && !isHeld(path));
  const head = await new VaultRepository(context).commitOf("HEAD");
  if (isRequested || isUncommitted || head !== readSyncState(context).tried)
    await syncVault(context, {
      attendance: "background",
      onFirstPush: (push) => raiseFirstPushNotice(context, push),
      onWaiting: (waiting) => waiting && raiseLossNotice(context, waiting),
    });
}
