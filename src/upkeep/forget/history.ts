import type { Context } from "../../config/context.js";
import { shellWord } from "../../core/text.js";
import { gitIn } from "../../vault/git.js";
import { TOMBSTONE_FOLDER } from "../../vault/tombstones.js";

export interface History {
  /** The repository's top folder. */
  root: string;
  remotes: string[];
  /** Shell commands that leave one commit, of the files as they are. None where the repository is more than the vault. */
  purge: string[];
}

/**
 * Log lines and commit subjects quote notes too, so taking one path out of the history would not do. The history starts
 * anew instead, which needs nothing but git.
 */
function purgeCommands(root: string, branch: string, remotes: string[], hasIdentity: boolean): string[] {
  const identity = hasIdentity ? "" : "-c user.name=Memento -c user.email=memento@localhost ";
  const ref = shellWord(`refs/heads/${branch}`);
  return [
    `cd ${shellWord(root)}`,
    "git add --update",
    `git add ${TOMBSTONE_FOLDER}`,
    `git reset --soft "$(git ${identity}commit-tree -m 'Start anew' "$(git write-tree)")"`,
    `git for-each-ref --format='delete %(refname)' | grep -vxF 'delete '${ref} | git update-ref --no-deref --stdin`,
    "rm -f .git/ORIG_HEAD .git/FETCH_HEAD .git/COMMIT_EDITMSG",
    "git reflog expire --expire=now --all",
    "git gc --prune=now",
    ...remotes.map((remote) => `git push --force ${shellWord(remote)} ${shellWord(branch)}`),
  ];
}

/** Where git keeps the vault's past. Undefined when it has no commit. */
export async function findHistory({ vault, env }: Context): Promise<History | undefined> {
  const git = gitIn(vault, env);
  const hasPast = await git(["log", "-1", "--format=%H", "--", "."]).catch(() => "");
  if (!hasPast.trim()) return undefined;
  const [root = vault, prefix] = (await git(["rev-parse", "--show-toplevel", "--show-prefix"])).split("\n");
  const branch = (await git(["branch", "--show-current"])).trim();
  const remotes = (await git(["remote"])).split("\n").filter(Boolean);
  const hasIdentity = Boolean(await git(["var", "GIT_AUTHOR_IDENT"]).catch(() => ""));
  return { root, remotes, purge: prefix || !branch ? [] : purgeCommands(root, branch, remotes, hasIdentity) };
}
