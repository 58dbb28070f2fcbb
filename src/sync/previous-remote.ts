import { withoutCredentials } from "./address.js";
import { currentBranch, follow, followedBranch, trackingRef } from "./branch.js";
import { findRemote, listRemotes, NAMED_REMOTE, nameRemote, type Remote } from "./remote.js";
import type { VaultRepository } from "./repository.js";
import { readSyncState, updateSyncState } from "./state.js";

export interface PreviousRemote {
  remote: Remote;
  /** This returns to the previous remote if nothing has come from the new one. The result says whether it did. */
  take(): Promise<boolean>;
}

/** A remote that has worked is recorded before another is named, since the new address may be a mistake. */
export async function rememberRemote(repository: VaultRepository): Promise<PreviousRemote | undefined> {
  const { context, git } = repository;
  const [remote, state] = [await findRemote(repository), readSyncState(context)];
  if (!remote || !state.seen?.commit) return undefined;
  const { name, url, isNamed } = remote;
  const ours = await currentBranch(repository);
  const theirs = await followedBranch(repository, remote, ours);
  const fetched = theirs && (await repository.commitOf(trackingRef(remote, theirs)));
  const take = async (): Promise<boolean> => {
    const { seen, applying } = readSyncState(context);
    if (seen?.commit || applying) return false;
    const isKept = withoutCredentials((await listRemotes(repository)).get(name) ?? "") === url;
    await nameRemote(repository, isKept ? name : url);
    if (!isNamed) await git(["config", "--local", "--unset", NAMED_REMOTE]);
    if (theirs && fetched) {
      await git(["update-ref", trackingRef(remote, theirs), fetched]);
      await follow(repository, remote, { ours, theirs });
    }
    updateSyncState(context, { secret: undefined, ...state });
    return true;
  };
  return { remote, take };
}
