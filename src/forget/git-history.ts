import type { Context } from "../config/context.js";
import { shellWord } from "../core/text.js";
import { type Git, gitIn } from "../vault/git.js";
import { TOMBSTONE_FOLDER } from "../vault/tombstones.js";

export interface History {
  /** This is the repository's top folder. */
  root: string;
  remotes: string[];
  /**
   * These shell commands leave one commit, of the current files. There are none if the repository holds more than the
   * vault.
   */
  purge: string[];
}

type Push = [remote: string, branch: string];

/**
 * The target is the remote's branch that holds the vault, whatever its name. A remote with no shared history is left
 * alone.
 */
async function pushTo(git: Git, remote: string, branch: string): Promise<Push[]> {
  const prefix = `refs/remotes/${remote}/`;
  const refs = (await git(["for-each-ref", "--format=%(refname)", prefix])).split("\n").filter(Boolean);
  const upstream = (await git(["for-each-ref", "--format=%(upstream)", `refs/heads/${branch}`])).trim();
  const likeliest = [upstream, ...["main", "master", branch].map((name) => prefix + name), ...refs];
  for (const ref of likeliest.filter((name) => refs.includes(name) && name !== `${prefix}HEAD`))
    if (await git(["merge-base", "HEAD", ref]).catch(() => "")) return [[remote, ref.slice(prefix.length)]];
  return [];
}

/**
 * Log lines and commit subjects quote notes too, so taking one path out of the history would not do. The history starts
 * anew instead, which needs nothing but git.
 */
function purgeCommands(root: string, branch: string, pushes: Push[], hasIdentity: boolean): string[] {
  const identity = hasIdentity ? "" : "-c user.name=Memento -c user.email=memento@localhost ";
  const tracking = ([remote, theirs]: Push): string => `refs/remotes/${remote}/${theirs}`;
  const kept = [`refs/heads/${branch}`, ...pushes.map(tracking)].map((ref) => `-e ${shellWord(`delete ${ref}`)}`);
  // The lease refuses a remote that has more than we do, and it does so before anything here has changed.
  const push = (to: Push): string =>
    `git push --force-with-lease=${shellWord(to[1])}:"$(git merge-base HEAD ${shellWord(tracking(to))})" ` +
    `${shellWord(to[0])} "$anew":${shellWord(`refs/heads/${to[1]}`)}`;
  return [
    `cd ${shellWord(root)}`,
    // What the user has staged is not ours to publish.
    "git reset --quiet",
    "git add --update ':(icase)*.md'",
    `git add ${TOMBSTONE_FOLDER}`,
    `anew=$(git ${identity}commit-tree -m 'Start anew' "$(git write-tree)")`,
    ...pushes.map(push),
    'git reset --soft "$anew"',
    `git for-each-ref --format='delete %(refname)' | grep -vxF ${kept.join(" ")} | git update-ref --no-deref --stdin`,
    "rm -f .git/ORIG_HEAD .git/FETCH_HEAD .git/COMMIT_EDITMSG",
    "git reflog expire --expire=now --all",
    "git gc --prune=now",
  ];
}

/** The result says where git keeps the vault's history. It is undefined when the vault has no commit. */
export async function findHistory({ vault, env }: Context): Promise<History | undefined> {
  const git = gitIn(vault, env);
  const hasPast = await git(["log", "-1", "--format=%H", "--", "."]).catch(() => "");
  if (!hasPast.trim()) return undefined;
  const [root = vault, prefix] = (await git(["rev-parse", "--show-toplevel", "--show-prefix"])).split("\n");
  const branch = (await git(["branch", "--show-current"])).trim();
  const remotes = (await git(["remote"])).split("\n").filter(Boolean);
  const hasIdentity = Boolean(await git(["var", "GIT_AUTHOR_IDENT"]).catch(() => ""));
  if (prefix || !branch) return { root, remotes, purge: [] };
  const pushes = await Promise.all(remotes.map((remote) => pushTo(git, remote, branch)));
  return { root, remotes, purge: purgeCommands(root, branch, pushes.flat(), hasIdentity) };
}
