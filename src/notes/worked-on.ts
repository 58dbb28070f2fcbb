import { isAbsolute, resolve } from "node:path";
import type { Context } from "../config/context.js";
import { isInside, realPath } from "../core/files.js";
import { memoize } from "../core/memoize.js";
import { repositoriesIn } from "../core/nested-repositories.js";
import { type Repository, repositoryAt } from "../core/repository.js";
import { repositoryAsSeen } from "../queue/session-checkouts.js";
import { removedWorktree } from "../vault/project.js";

/**
 * The checkout that holds most of `paths` comes first. The candidates are the launch folder's own checkout (undefined
 * for a plain folder), its other worktrees, and the repositories inside it. A stray edit elsewhere claims no note.
 */
export function checkoutsWorkedOn(
  { folders: { home }, vault }: Context,
  folder: string,
  paths: string[],
  seen: Repository[] = [],
): (Repository | undefined)[] {
  const lookAt = memoize(repositoryAt);
  const own = repositoryAsSeen(folder, home, seen, lookAt);
  if (!isAbsolute(folder)) return [];
  const top = own?.root ?? realPath(folder);
  let inner: Repository[] | undefined;
  const belongs = ({ root, mainRoot }: Repository, path: string): boolean => {
    if (root === own?.root || mainRoot === own?.mainRoot) return true;
    if (root === realPath(vault)) return false;
    if (!own || top === realPath(home)) return isInside(folder, path) || isInside(top, root) || isInside(top, mainRoot);
    inner ??= [...repositoriesIn(top, true), ...seen.filter((checkout) => isInside(top, checkout.root))];
    return inner.some((checkout) => checkout.root === root);
  };
  const counts = new Map<string, { checkout?: Repository; paths: number }>();
  for (const path of paths.map((written) => resolve(folder, written))) {
    const real = realPath(path);
    const found = repositoryAsSeen(path, home, seen, lookAt);
    const removed = removedWorktree(real);
    const repository =
      found && removed && !isInside(removed, found.root) ? { ...found, root: removed, branch: undefined } : found;
    const isClaimed = repository && belongs(repository, path);
    if (!isClaimed && !isInside(top, real)) continue;
    const checkout = isClaimed ? repository : own;
    const key = checkout?.root ?? "";
    counts.set(key, { checkout, paths: (counts.get(key)?.paths ?? 0) + 1 });
  }
  return [...counts.values()].sort((a, b) => b.paths - a.paths).map(({ checkout }) => checkout);
}
