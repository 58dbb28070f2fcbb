import { lstatSync, mkdirSync, readFileSync, readlinkSync, rmdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { listFolder, makePrivateFolder, removeFile, replaceFile, unlessMissing } from "../core/files.js";
import { isBlank } from "../vault/blank-files.js";
import { gitRunMark } from "../vault/commit.js";
import { listUncommitted, type Uncommitted } from "../vault/git.js";
import { markingGitRun } from "../vault/git-locks.js";
import { claimNewFiles, heldBackIn, holdNewFiles, holdOf } from "../vault/held-back.js";
import { markedFree } from "../vault/hold-record.js";
import { keepVaultId, VAULT_MARKER, vaultStateFolder } from "../vault/identity.js";
import { hasOwnSigns } from "../vault/own-signs.js";
import { resolveInVault } from "../vault/paths.js";
import { withVaultLock } from "../vault/writer.js";
import { isSynced } from "./file-kinds.js";
import { lossAdvice, pathsWaiting, type Waiting } from "./losses.js";
import { changesBetween, indexInfo, type Tree, type TreeChanges, type VaultRepository } from "./repository.js";
import { updateSyncState } from "./state.js";

const LOCK_WAIT_MS = 60_000;
const SUBMODULE = "160000";

/** A link is replaced, not followed. */
const placeOf = (vault: string, path: string): string =>
  join(resolveInVault(vault, posix.dirname(path)), posix.basename(path));

function versionOf(file: string): string | undefined {
  const stats = unlessMissing(() => lstatSync(file));
  return stats && `${stats.ino}:${stats.size}:${stats.mtimeMs}`;
}

/** Git writes the new files aside, through the user's filters, since its own writing is not atomic. */
async function stage(repository: VaultRepository, commit: string, changes: TreeChanges, folder: string): Promise<void> {
  const paths = [...changes].filter(([, entry]) => entry && entry.mode !== SUBMODULE).map(([path]) => `${path}\0`);
  rmSync(folder, { recursive: true, force: true });
  makePrivateFolder(folder);
  await repository.withScratchIndex(commit, (git) =>
    git(["checkout-index", "-z", "--stdin", "--force", `--prefix=${folder}/`], paths.join("")),
  );
}

/** The result is false if an editor has saved the file since it had `version`. */
function install(staged: string, file: string, version: string | undefined): boolean {
  const confirm = (): boolean => versionOf(file) === version;
  const stats = lstatSync(staged);
  if (!confirm()) return false;
  mkdirSync(dirname(file), { recursive: true });
  if (stats.isSymbolicLink()) {
    removeFile(file);
    symlinkSync(readlinkSync(staged), file);
    return true;
  }
  const before = unlessMissing(() => lstatSync(file));
  const mode = before?.isFile() ? (before.mode & 0o666) | (stats.mode & 0o111) : stats.mode & 0o777;
  return replaceFile(file, readFileSync(staged), { mode, durable: true, temporaryName: ".memento-tmp", confirm });
}

function removeEmptyFolders(vault: string, path: string): void {
  for (let folder = posix.dirname(path); folder.includes("/"); folder = posix.dirname(folder)) {
    if (listFolder(join(vault, folder)).length > 0) return;
    unlessMissing(() => rmdirSync(join(vault, folder)));
  }
}

/**
 * A pull must respect these uncommitted files. One whose loss waits has nothing to lose, so it takes the other
 * machine's edit. The call throws for a file that this sync may neither commit nor replace.
 */
function filesToHeed(context: Context, uncommitted: Uncommitted[], waiting: Waiting | undefined): Uncommitted[] {
  const [lost, isHeld] = [new Set(pathsWaiting(waiting)), heldBackIn(context)];
  const heeded = uncommitted.filter(({ path }) => !(lost.has(path) && isBlank(context.vault, path)));
  for (const { path, state } of heeded) {
    const cause = `${path} has changed both here and on the remote`;
    if (waiting && lost.has(path)) throw new MementoError("sync", cause, lossAdvice(context, waiting) ?? "");
    if (isSynced(path) && isHeld(path) && state !== "??")
      throw new MementoError("sync", `${cause}, and is held back`, "Merge it with git, or add it to share_existing.");
  }
  return heeded;
}

/** What another machine sends into Memento's places is Memento's, unless the user's own notes travel the same way. */
function claimPulled(context: Context, before: Tree, changes: TreeChanges, staging: string): void {
  if (!holdOf(context)) return;
  const topOf = (path: string): string => path.split("/")[0] ?? "";
  const mixed = new Set([...before.keys()].filter(heldBackIn(context)).map(topOf));
  const isVault = changes.has(VAULT_MARKER) || before.has(VAULT_MARKER);
  const free = isVault ? markedFree(changes.has(VAULT_MARKER) ? staging : context.vault) : [];
  const isOurs = (path: string): boolean =>
    (!mixed.has(topOf(path)) && (free?.includes(topOf(path)) ?? true)) || hasOwnSigns(staging, path);
  const arrivals = [...changes.keys()].filter((path) => !before.has(path) && !versionOf(placeOf(context.vault, path)));
  const ours = new Set(arrivals.filter(isOurs));
  claimNewFiles(context, [...ours]);
  holdNewFiles(
    context,
    arrivals.filter((path) => !ours.has(path)),
  );
}

/** The result is false if a note has changed since the last commit. The user's other changed files stay as they are. */
async function writeFiles(
  repository: VaultRepository,
  before: Tree,
  changes: TreeChanges,
  staging: string,
  waiting: Waiting | undefined,
): Promise<TreeChanges | false> {
  const { context } = repository;
  const { vault } = context;
  const versions = new Map(
    [...changes.keys()].map((path) => [path, before.has(path) ? versionOf(placeOf(vault, path)) : undefined]),
  );
  const touched = (await listUncommitted(repository.git)).filter(({ path }) => changes.has(path));
  const uncommitted = filesToHeed(context, touched, waiting);
  const isHeld = heldBackIn(context);
  const usersOwn = new Set(uncommitted.map(({ path }) => path).filter((path) => !isSynced(path) || isHeld(path)));
  if (uncommitted.some(({ path, state }) => !usersOwn.has(path) && state !== "AD")) return false;
  claimPulled(context, before, changes, staging);
  const ours = [...changes].filter(([path, entry]) => !usersOwn.has(path) && entry?.mode !== SUBMODULE);
  // Removals come first, since on some disks a name that changes only in case is the same file.
  for (const [path] of ours.filter(([path, entry]) => !entry && before.get(path)?.mode !== SUBMODULE)) {
    if (versionOf(placeOf(vault, path)) !== versions.get(path)) return false;
    removeFile(placeOf(vault, path));
    removeEmptyFolders(vault, path);
  }
  for (const [path] of ours.filter(([, entry]) => entry)) {
    const file = placeOf(vault, path);
    if (unlessMissing(() => lstatSync(file))?.isDirectory() && listFolder(file).length === 0) rmdirSync(file);
    if (install(join(staging, path), file, versions.get(path)) || !isSynced(path)) continue;
    if (before.has(path) || (await listUncommitted(repository.git)).some((entry) => entry.path === path)) return false;
    throw new MementoError(
      "sync",
      `${path} is in the way of a file from the remote`,
      "Move it, then run `memento sync`.",
    );
  }
  const staged = new Set(uncommitted.filter(({ state }) => !/^[ ?]/.test(state)).map(({ path }) => path));
  return new Map([...changes].filter(([path]) => !(staged.has(path) && usersOwn.has(path))));
}

/**
 * The vault moves from commit `from` to `to`: first the files, each replaced whole, then the index, and last the
 * branch. If that is interrupted or yields to an editor, the next merge is with `to` and finishes it. The result is the
 * changed paths, or false if it yielded. The caller holds the commit lock.
 */
export async function checkOut(
  repository: VaultRepository,
  from: string | undefined,
  to: string,
  waiting: Waiting | undefined,
): Promise<string[] | false> {
  const { context, git } = repository;
  const before = await repository.treeOf(from);
  const changes = changesBetween(before, await repository.treeOf(to));
  const staging = join(vaultStateFolder(context), "sync-files");
  try {
    await stage(repository, to, changes, staging);
    return await withVaultLock(context, LOCK_WAIT_MS, async () => {
      if (changes.has(VAULT_MARKER) && from) keepVaultId(context.vault);
      updateSyncState(context, { applying: to });
      const indexed = await writeFiles(repository, before, changes, staging, waiting);
      if (!indexed) return false;
      await markingGitRun(gitRunMark(context), async () => {
        await git(["update-index", "-z", "--index-info"], indexInfo(indexed, to.length));
        await git(["update-ref", "-m", "memento sync", "HEAD", to, from ?? ""]);
        // Otherwise every later `git status` would read these files again.
        await repository.ask(["update-index", "-q", "--refresh"]);
      });
      updateSyncState(context, { applying: undefined });
      return [...changes.keys()];
    });
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
