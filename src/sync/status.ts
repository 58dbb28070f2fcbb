import type { Context } from "../config/context.js";
import { repositoryAt } from "../core/repository.js";
import { plural } from "../core/text.js";
import { localStamp, readableStamp } from "../core/time.js";
import { isConflictCopy } from "../search/note-role.js";
import { listNotePaths } from "../vault/paths.js";
import { listTeamVaults } from "./promote/team-vaults.js";
import { findRemote, type Remote } from "./remote.js";
import { VaultRepository } from "./repository.js";
import { readSyncState } from "./state.js";

/** `status --json` prints these field names under `sync`. */
export interface SyncStatus {
  /** This is null until the user names a remote or syncs with `origin`. */
  remote: string | null;
  /** This is true if the worker syncs. */
  auto: boolean;
  last_synced: string | null;
  /** The remote is not known to have this many commits. */
  unpushed: number;
  /** This many conflict copies wait for `review`. */
  conflicts: number;
  problem: string | null;
}

/** The result is also undefined for a vault that is part of a larger repository, and where git does not work. */
export async function remoteOfVault(context: Context): Promise<Remote | undefined> {
  const repository = repositoryAt(context.vault);
  const hasRemote = repository?.remote ?? repository?.clonedFrom;
  return hasRemote ? findRemote(new VaultRepository(context)).catch(() => undefined) : undefined;
}

/** No remote is contacted. */
export async function readSyncStatus(context: Context): Promise<SyncStatus> {
  const remote = await remoteOfVault(context);
  const { syncedAt, problem, tried } = readSyncState(context);
  if (!remote || (!remote.isNamed && !tried))
    return { remote: null, auto: false, last_synced: null, unpushed: 0, conflicts: 0, problem: null };
  const count = ["rev-list", "--count", "HEAD", "--not", `--remotes=${remote.name}`];
  return {
    remote: remote.url,
    auto: context.settings.auto_sync && remote.isNamed,
    last_synced: syncedAt ? localStamp(syncedAt) : null,
    unpushed: Number(await new VaultRepository(context).git(count).catch(() => 0)),
    conflicts: listNotePaths(context.vault).filter(isConflictCopy).length,
    problem: problem ?? null,
  };
}

/** Only those of `extra_vaults` that have been synced are listed. */
export async function readTeamSyncStatus(context: Context): Promise<(SyncStatus & { name: string; vault: string })[]> {
  const statuses = listTeamVaults(context).map(async ({ name, vault }) => ({
    name,
    vault,
    ...(await readSyncStatus({ ...context, vault })),
  }));
  return (await Promise.all(statuses)).filter(({ remote }) => remote);
}

export function describeSync({ remote, auto, last_synced, unpushed, conflicts }: SyncStatus): string {
  const facts = [
    auto ? "automatic" : "by hand",
    last_synced ? `last at ${readableStamp(last_synced)}` : "not yet synced",
    unpushed > 0 && `${plural(unpushed, "commit")} to push`,
    conflicts > 0 && `${plural(conflicts, "conflict")} to review`,
  ];
  return `${remote} (${facts.filter(Boolean).join(", ")})`;
}
