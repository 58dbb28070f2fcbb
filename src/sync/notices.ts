import type { Context } from "../config/context.js";
import { describeError, MementoError } from "../core/errors.js";
import { fingerprint } from "../core/fingerprint.js";
import { clearSyncNotice, raiseSyncNotice } from "../queue/sync-notices.js";
import { vaultKey } from "../vault/identity.js";
import { describeWaiting, type Waiting } from "./losses.js";
import type { FirstPush } from "./outgoing.js";

/** The next session hears of what waits. A cloud drive evicts files all the time, so more of those are no news. */
export function raiseLossNotice(context: Context, waiting: Waiting): void {
  const { evicted, deleted, emptied } = waiting;
  const gist = fingerprint(JSON.stringify([evicted.length > 0, deleted, emptied]));
  raiseSyncNotice(context.folders, `losses-${vaultKey(context.vault)}`, describeWaiting(context, waiting), gist);
}

export function clearLosses({ folders, vault }: Context): void {
  clearSyncNotice(folders, `losses-${vaultKey(vault)}`);
}

/**
 * The call throws if the user's own notes would be pushed, since the user may have said no when the remote was named.
 */
export function raiseFirstPushNotice(
  { folders, vault, ownVault }: Context,
  { summary, hasOtherNotes }: FirstPush,
): void {
  const refusal =
    hasOtherNotes && vault === ownVault
      ? new MementoError(
          "sync",
          "The first push holds notes of your own, so it waits",
          "`memento sync` lists them and sends them.",
        )
      : undefined;
  const text = refusal ? describeError(refusal) : summary;
  raiseSyncNotice(folders, `first-${vaultKey(vault)}`, text, fingerprint(text));
  if (refusal) throw refusal;
}
