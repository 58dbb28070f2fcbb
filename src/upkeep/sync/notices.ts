import type { Context } from "../../config/context.js";
import { fingerprint } from "../../core/fingerprint.js";
import { clearSyncNotice, raiseSyncNotice } from "../../queue/sync-notices.js";
import { vaultKey } from "../../vault/identity.js";
import { describeWaiting, type Waiting } from "./losses.js";
import type { FirstPush } from "./outgoing.js";

/** The next session hears of what waits. A cloud drive evicts files all the time, so more of those are no news. */
export function tellOfLosses(context: Context, waiting: Waiting): void {
  const { evicted, deleted, emptied } = waiting;
  const gist = fingerprint(JSON.stringify([evicted.length > 0, deleted, emptied]));
  raiseSyncNotice(context.folders, `losses-${vaultKey(context.vault)}`, describeWaiting(context, waiting), gist);
}

export function clearLosses({ folders, vault }: Context): void {
  clearSyncNotice(folders, `losses-${vaultKey(vault)}`);
}

export function tellOfFirstPush({ folders, vault }: Context, { summary }: FirstPush): void {
  raiseSyncNotice(folders, `first-${vaultKey(vault)}`, summary, fingerprint(summary));
}
