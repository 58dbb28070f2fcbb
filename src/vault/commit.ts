import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { removeFile } from "../core/files.js";
import { withLock } from "../core/lock.js";
import { problemText } from "../core/problem-text.js";
import { cut, oneLine } from "../core/text.js";
import { type Git, gitIn, listUncommitted, type Uncommitted } from "./git.js";
import { clearOurStaleLocks, markingGitRun } from "./git-locks.js";
import { heldBackIn } from "./held-back.js";
import { commitsTo, vaultStateFolder } from "./identity.js";
import { ourWrites } from "./our-writes.js";
import { isStructure } from "./paths.js";
import { isEvicted } from "./placeholders.js";
import { refuseEmptyMountPoint } from "./presence.js";
import {
  type Change,
  clearChanges,
  commitProblemPath,
  listChanges,
  PAGES_SUBJECT,
  PLAIN_SUBJECT,
  recordCommitProblem,
} from "./uncommitted.js";
import { withVaultLock } from "./writer.js";

const LOCK_WAIT_MS = 120_000;
const SUBJECT_CHARS = 72;
const LISTED_CHANGES = 50;
const FROM_STDIN = ["--pathspec-from-file=-", "--pathspec-file-nul"];

const IN_PROGRESS = {
  MERGE_HEAD: "a merge is in progress",
  "rebase-merge": "a rebase is in progress",
  "rebase-apply": "a rebase is in progress",
  CHERRY_PICK_HEAD: "a cherry-pick is in progress",
  REVERT_HEAD: "a revert is in progress",
  BISECT_LOG: "a bisect is in progress",
  "index.lock": "index.lock is held",
};

export interface CommitResult {
  committed: string[];
  /** This says why the writes wait for a later commit. */
  problem?: string;
}

/** Notes say more than log lines, so the last of them leads. A subject that may name a held-back note is left out. */
function messageFor(context: Context, changes: Change[]): string {
  const isHeld = heldBackIn(context);
  const isPrivate = ({ paths }: Change): boolean => paths.some((path) => !isStructure(path) && isHeld(path));
  const privateOnes = new Set(changes.filter(isPrivate).map(({ subject }) => subject));
  const all = [...new Set(changes.map(({ subject }) => (privateOnes.has(subject) ? PLAIN_SUBJECT : subject)))];
  // The pages follow nearly every change, which goes without saying.
  const subjects = all.filter((subject) => subject !== PAGES_SUBJECT || all.length === 1);
  const lead = subjects.findLast((subject) => !/^(?:Log|Summarise session) /.test(subject)) ?? subjects.at(-1) ?? "";
  const subject = cut(lead, SUBJECT_CHARS);
  const listed = subjects.filter((other) => other !== subject).map((other) => `- ${other}`);
  const more = listed.length > LISTED_CHANGES ? [`- and ${listed.length - LISTED_CHANGES} more`] : [];
  return [subject, "", ...listed.slice(0, LISTED_CHANGES), ...more].join("\n").trim();
}

/**
 * Signing could ask for a passphrase with nobody there, and `safecrlf` would refuse our line ends. An identity is
 * supplied only where git has none.
 */
export async function commitSettings(git: Git): Promise<string[]> {
  const known = await git(["config", "--get-regexp", "^user\\.(name|email)$"]).catch(() => "");
  return [
    "commit.gpgsign=false",
    "core.safecrlf=false",
    ...(/^user\.name \S/m.test(known) ? [] : ["user.name=Memento"]),
    ...(/^user\.email \S/m.test(known) ? [] : ["user.email=memento@localhost"]),
  ];
}

export const gitRunMark = (context: Context): string => join(vaultStateFolder(context), "git-running.json");

export function withCommitLock<T>(context: Context, work: () => Promise<T>): Promise<T> {
  return withLock(join(vaultStateFolder(context), "commit.lock"), LOCK_WAIT_MS, work);
}

/** An obstacle is something that the user has in progress in the repository, which we must wait for. */
async function findObstacle(context: Context, gitFolder: string): Promise<string | undefined> {
  await clearOurStaleLocks(gitRunMark(context), gitFolder);
  const marked = Object.entries(IN_PROGRESS).find(([name]) => existsSync(join(gitFolder, name)))?.[1];
  if (marked || !existsSync(join(gitFolder, "reftable"))) return marked;
  // A reftable keeps these two among its references, and has no file for them.
  const names = ["CHERRY_PICK_HEAD", "REVERT_HEAD"] as const;
  const answers = await gitIn(context.vault, context.env)(["cat-file", "--batch-check"], `${names.join("\n")}\n`);
  const found = names.find((name) => !answers.includes(`${name} missing`));
  return found && IN_PROGRESS[found];
}

/** A name in another encoding comes from git with a replacement character, and then names nothing. */
const isGarbled = (vault: string, path: string): boolean => path.includes("\uFFFD") && !existsSync(join(vault, path));

/**
 * The changed files that `choose` picks are committed, and the rest stay as they are, staged or not. A file that is
 * held back or evicted is never committed. The caller holds the commit lock.
 */
export async function commitChosen(
  context: Context,
  choose: (changes: Uncommitted[]) => Uncommitted[] | Promise<Uncommitted[]>,
  describe: (paths: string[]) => string,
): Promise<string[]> {
  const git = gitIn(context.vault, context.env);
  const [gitFolder = "", prefix = ""] = (await git(["rev-parse", "--absolute-git-dir", "--show-prefix"])).split("\n");
  const mark = gitRunMark(context);
  const obstacle = await findObstacle(context, gitFolder);
  if (obstacle) throw new MementoError("git", `Not committed yet: ${obstacle}`, "It is committed once that is over.");

  // Asking git leaves out what is unchanged, ignored or gone again.
  const uncommitted = await listUncommitted(git, prefix);
  const isHeld = heldBackIn(context);
  const chosen = await choose(uncommitted.filter(({ state, path }) => state !== "AD" && !isHeld(path)));
  const changed = chosen.filter(({ path }) => !isEvicted(context.vault, path));
  if (changed.length === 0) return [];

  const paths = [...new Set(changed.map(({ path }) => path))];
  const garbled = changed.find(({ state, path }) => !state.includes("D") && isGarbled(context.vault, path));
  if (garbled) throw new MementoError("git", `The name of ${oneLine(garbled.path)} is not UTF-8`, "Rename the file.");
  const added = changed
    .filter(({ state }) => state === "??")
    .map(({ path }) => path)
    .join("\0");
  const committer = gitIn(context.vault, context.env, await commitSettings(git));
  if (added) await markingGitRun(mark, () => committer(["add", "--verbose", ...FROM_STDIN], added));
  try {
    await markingGitRun(mark, () =>
      committer(["commit", "--only", "--allow-empty", "--message", describe(paths), ...FROM_STDIN], paths.join("\0")),
    );
  } catch (error) {
    // Left staged, they would slip into the user's next commit.
    if (added)
      await markingGitRun(mark, () => git(["rm", "--cached", "--force", ...FROM_STDIN], added)).catch(() => "");
    throw error;
  }
  return paths;
}

/** This is `commitChosen` for a choice by path alone. */
export function commitFiles(
  context: Context,
  isWanted: (path: string) => boolean,
  describe: () => string,
): Promise<string[]> {
  return commitChosen(context, (changes) => changes.filter(({ path }) => isWanted(path)), describe);
}

/**
 * Only the files that we wrote are committed. The call never throws: what cannot be committed waits for the next one.
 */
export async function commitPending(context: Context): Promise<CommitResult> {
  try {
    if (!commitsTo(context) || listChanges(context).length === 0) return { committed: [] };
    refuseEmptyMountPoint(context);
    return await withCommitLock(context, async () => {
      // Under the write lock, every listed change is also on disk.
      const changes = await withVaultLock(context, LOCK_WAIT_MS, () => listChanges(context));
      const choose = (uncommitted: Uncommitted[]) => ourWrites(context, changes, uncommitted);
      const committed =
        changes.length > 0 ? await commitChosen(context, choose, () => messageFor(context, changes)) : [];
      clearChanges(changes);
      removeFile(commitProblemPath(context));
      return { committed };
    });
  } catch (error) {
    const problem = problemText(error);
    recordCommitProblem(context, problem);
    return { committed: [], problem };
  }
}
