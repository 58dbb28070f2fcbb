import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.js";
import { requireReadableSettings } from "../config/unreadable.js";
import { MementoError } from "../core/errors.js";
import { withLock } from "../core/lock.js";
import { problemText } from "../core/problem-text.js";
import { findRepository, repositoryAt } from "../core/repository.js";
import { MINUTE_MS, sleep } from "../core/time.js";
import { applyTombstones } from "../forget/apply.js";
import { refreshForHooks } from "../notes/edit.js";
import { withFreshIndex } from "../search/fresh-index.js";
import { checkVaultFormat, isMementoVault, vaultStateFolder } from "../vault/identity.js";
import { refuseEmptyMountPoint } from "../vault/presence.js";
import { chooseBranches, currentBranch, follow, followedBranch, trackingRef } from "./branch.js";
import { checkAddress, checkRemote, rewrittenHistory } from "./check-remote.js";
import { type Consent, describeWaiting, type Waiting } from "./losses.js";
import { recordHold } from "./mark-hold.js";
import { type Attendance, Network } from "./network.js";
import { clearLosses } from "./notices.js";
import { describeFirstPush, type FirstPush, requireNothingHeld } from "./outgoing.js";
import { includeOwnFiles } from "./own-files.js";
import { type PreviousRemote, rememberRemote } from "./previous-remote.js";
import { isTeamVault } from "./promote/team-vaults.js";
import { mergeIn, type Pulled } from "./pull.js";
import { findRemote, nameRemote, type Remote } from "./remote.js";
import { VaultRepository } from "./repository.js";
import { readSyncState, updateSyncState } from "./state.js";

const PUSH_TRIES = 6;
/** Another machine pushed first. */
const LOST_RACE = /\((?:fetch first|non-fast-forward|failed to update ref|incorrect old value)|cannot lock ref/;

export interface SyncOptions {
  attendance: Attendance;
  /** This names the remote for this sync and all later ones. */
  remote?: string;
  /** If this is false, the sync only fetches and merges. */
  push?: boolean;
  /** The user has confirmed a mass deletion. */
  isConfirmed?: boolean;
  /** This callback is told what the first push to a remote will send, and may throw to stop it. */
  onFirstPush?(push: FirstPush): unknown;
  /** This callback is told which losses were not committed, even when the remote is unreachable or there is none. */
  onWaiting?(waiting: Waiting | undefined): void;
}

function consentOf({ attendance, isConfirmed }: SyncOptions): Consent {
  if (isConfirmed) return "all";
  return attendance === "background" ? "none" : "few";
}

export interface SyncResult extends Pulled {
  remote: string;
  branch: string;
  /** This many commits went to the remote. */
  pushed: number;
}

/** The folder must be a vault with a repository of its own. */
export function requireSyncable(context: Context): void {
  const { vault, folders } = context;
  if (!existsSync(vault)) throw new MementoError("no-vault", `There is no vault at ${vault}`, "Run `memento install`.");
  refuseEmptyMountPoint(context);
  if (!isMementoVault(context) && !isTeamVault(context))
    throw new MementoError("no-vault", `${vault} is no Memento vault`, "Check --dir, or add it to extra_vaults.");
  checkVaultFormat(vault);
  if (repositoryAt(vault)) return;
  const outer = findRepository(vault, folders.home)?.root;
  throw new MementoError(
    "sync",
    outer
      ? `${vault} is part of the repository ${outer}, whose other files a push would publish`
      : `${vault} is in no git repository`,
    outer ? "Push that repository yourself, or run `git init` in the vault to sync it alone." : "Run `git init` there.",
  );
}

/** The result is the remote's last commit that was merged here. In a clone that we never synced, git knows it. */
async function lastSeen(repository: VaultRepository, remote: Remote): Promise<string | undefined> {
  const { seen } = readSyncState(repository.context);
  if (seen?.url === remote.url) return seen.commit;
  const branch = await followedBranch(repository, remote, await currentBranch(repository));
  const commit =
    branch && (await repository.ask(["merge-base", "HEAD", trackingRef(remote, branch)]).catch(() => undefined));
  updateSyncState(repository.context, { seen: { url: remote.url, commit } });
  return commit;
}

async function forgetAgain({ context }: VaultRepository): Promise<void> {
  const { vaultProblem: problem } = await applyTombstones(context);
  if (problem) throw new MementoError("sync", `Nothing was pushed: ${problem}`, "Then run `memento sync`.");
}

async function exchange(
  repository: VaultRepository,
  remote: Remote,
  options: SyncOptions,
  done: Pulled,
): Promise<SyncResult> {
  const { context } = repository;
  const { name, url } = remote;
  const network = new Network(context, remote, options.attendance);
  let announce = readSyncState(context).syncedAt ? undefined : options.onFirstPush;
  for (let tries = 1; ; tries++) {
    const seen = await lastSeen(repository, remote);
    await network.read([
      "fetch",
      "--quiet",
      "--prune",
      "--no-tags",
      "--no-recurse-submodules",
      name,
      `+refs/heads/*:${trackingRef(remote, "*")}`,
    ]);
    const branches = await chooseBranches(repository, remote, network);
    const [ours, theirs] = await Promise.all([
      repository.commitOf("HEAD"),
      repository.commitOf(trackingRef(remote, branches.theirs)),
    ]);
    if (seen && ours && (await repository.contains(ours, seen)) !== (await repository.contains(theirs, seen)))
      throw rewrittenHistory(context, url);
    if (theirs && !(await repository.contains(ours, theirs))) {
      await checkRemote(repository, url, { ours, theirs });
      await mergeIn(repository, theirs, done, consentOf(options));
    }
    updateSyncState(context, { seen: { url, commit: theirs } });
    await recordHold(repository);
    await forgetAgain(repository);
    // Notes that may have vanished by accident must not leave the pages of the other machines.
    if (!done.waiting) await refreshForHooks(context);
    await mergeIn(repository, undefined, done, consentOf(options));

    const head = await repository.commitOf("HEAD");
    const result = { remote: url, branch: branches.theirs, pushed: 0, ...done };
    if (head && head !== theirs && options.push !== false) {
      await requireNothingHeld(repository, url, head, theirs);
      await announce?.(await describeFirstPush(repository, url, head, theirs));
      announce = undefined;
      const push = await network.run([
        "-c",
        `remote.${name}.mirror=false`,
        "push",
        "--porcelain",
        "--no-follow-tags",
        "--no-recurse-submodules",
        name,
        `${head}:refs/heads/${branches.theirs}`,
      ]);
      if (push.exitCode !== 0) {
        if (tries === PUSH_TRIES || !LOST_RACE.test(push.stdout + push.stderr)) throw network.failure(push);
        await sleep(Math.random() * 100 * tries);
        continue;
      }
      updateSyncState(context, { seen: { url, commit: head } });
      result.pushed = Number(await repository.git(["rev-list", "--count", theirs ? `${theirs}..${head}` : head]));
    }
    if (head) await follow(repository, remote, branches);
    return result;
  }
}

async function changeRemote(repository: VaultRepository, typed: string): Promise<PreviousRemote | undefined> {
  await checkAddress(repository, typed);
  const earlier = await rememberRemote(repository);
  await nameRemote(repository, typed);
  return earlier;
}

async function syncLocked(repository: VaultRepository, options: SyncOptions): Promise<SyncResult | undefined> {
  const { context } = repository;
  const done: Pulled = { committed: [], pulled: [], conflicts: [], renamed: [] };
  const earlier = options.remote === undefined ? undefined : await changeRemote(repository, options.remote);
  const remote = await findRemote(repository);
  try {
    await currentBranch(repository);
    await includeOwnFiles(repository);
    await recordHold(repository);
    await mergeIn(repository, undefined, done, consentOf(options));
    const result = remote && (await exchange(repository, remote, options, done));
    // What was committed during the push is still to be sent.
    const tried = readSyncState(context).seen?.commit;
    if (!done.waiting) clearLosses(context);
    const problem = done.waiting && describeWaiting(context, done.waiting);
    if (result && options.push !== false) updateSyncState(context, { syncedAt: Date.now(), problem, tried });
    return result;
  } catch (error) {
    const isAnother = earlier && (earlier.remote.url !== remote?.url || earlier.remote.secret !== remote.secret);
    if ((await earlier?.take()) && isAnother) {
      const hint = `The vault still syncs with ${earlier.remote.url}, as before.`;
      throw new MementoError("sync", problemText(error).replace(/\.$/, ""), hint, error);
    }
    if (remote) updateSyncState(context, { problem: problemText(error), tried: await repository.commitOf("HEAD") });
    throw error;
  } finally {
    options.onWaiting?.(done.waiting);
    if (done.pulled.length > 0 && isMementoVault(context)) await withFreshIndex(context, () => {}).catch(() => {});
  }
}

/**
 * A sync commits, merges what the remote has, and pushes. Without a remote it only commits, and the result is
 * undefined. A failure is kept for `status`, and loses nothing.
 */
export async function syncVault(context: Context, options: SyncOptions): Promise<SyncResult | undefined> {
  requireReadableSettings(context.settings);
  requireSyncable(context);
  const waitMs = options.attendance === "background" ? MINUTE_MS : 5 * MINUTE_MS;
  const result = await withLock(join(vaultStateFolder(context), "sync.lock"), waitMs, () =>
    syncLocked(new VaultRepository(context), options),
  );
  const present = (path: string): boolean => existsSync(join(context.vault, path));
  return (
    result && {
      ...result,
      committed: [...new Set(result.committed)],
      pulled: [...new Set(result.pulled)],
      conflicts: result.conflicts.filter(present),
      renamed: result.renamed.filter(({ to }) => present(to)),
    }
  );
}
