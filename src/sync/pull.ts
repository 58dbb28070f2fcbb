import { MementoError } from "../core/errors.js";
import { withCommitLock } from "../vault/commit.js";
import { checkOut } from "./check-out.js";
import { commitEdits } from "./commit-edits.js";
import type { Consent, Waiting } from "./losses.js";
import { type MergedTree, mergeTrees } from "./merge/trees.js";
import { changesBetween, type VaultRepository } from "./repository.js";
import { readSyncState, updateSyncState } from "./state.js";

const TRIES = 6;

/** This records what a sync has done to the vault so far. */
export interface Pulled extends Omit<MergedTree, "tree"> {
  /** The user's edits to these files were committed. */
  committed: string[];
  /** These files were written or removed. */
  pulled: string[];
  /** This is absent when every loss was committed. */
  waiting?: Waiting;
}

/** The result is false when an edit came in between. */
async function mergeOnce(repository: VaultRepository, theirs: string, done: Pulled): Promise<boolean> {
  const ours = await repository.commitOf("HEAD");
  const base = ours && (await repository.ask(["merge-base", ours, theirs]));
  if (base === theirs) return true;
  let target = theirs;
  if (ours && base !== ours) {
    const [baseTree, ourTree, theirTree] = await Promise.all([
      repository.treeOf(base),
      repository.treeOf(ours),
      repository.treeOf(theirs),
    ]);
    const { tree, conflicts, renamed } = await mergeTrees(repository, {
      base: baseTree,
      ours: ourTree,
      theirs: theirTree,
    });
    target = await repository.writeMerge(ours, theirs, changesBetween(ourTree, tree), "Merge another machine's notes");
    done.conflicts.push(...conflicts);
    done.renamed.push(...renamed);
  }
  const paths = await checkOut(repository, ours, target, done.waiting);
  if (paths) done.pulled.push(...paths);
  return paths !== false;
}

/** Edits are committed and an interrupted merge is finished before `theirs`, if there is one, is merged. */
export async function mergeIn(
  repository: VaultRepository,
  theirs: string | undefined,
  done: Pulled,
  consent: Consent,
): Promise<void> {
  const { context } = repository;
  const merge = (commit: string): Promise<boolean> =>
    withCommitLock(context, () => mergeOnce(repository, commit, done));
  for (let tries = 0; tries < TRIES; tries++) {
    const { committed, waiting } = await commitEdits(repository, consent);
    done.committed.push(...committed);
    done.waiting = waiting;
    const { applying } = readSyncState(context);
    if (applying) {
      if ((await repository.commitOf(applying)) && !(await merge(applying))) continue;
      updateSyncState(context, { applying: undefined });
    }
    if (!theirs || (await merge(theirs))) return;
  }
  throw new MementoError(
    "sync",
    "Notes keep changing while they are merged",
    "Run `memento sync` when they are saved.",
  );
}
