import { type Dirent, readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { isInside, realPath } from "./files.js";
import { findRepository, gitFolderAt, peek, type Repository, repositoryAt } from "./repository.js";

/** A hook looks at no more folders than this. */
const MAX_FOLDERS = 300;
const MAX_DEPTH = 3;

function submodulesOf(root: string): Repository[] {
  const paths = [...(peek(join(root, ".gitmodules")) ?? "").matchAll(/^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]*[^"\s])/gm)];
  return paths.flatMap(([, path = ""]) => {
    const folder = realPath(join(root, path));
    const submodule = folder !== root && isInside(root, folder) && repositoryAt(folder);
    return submodule ? [submodule, ...submodulesOf(folder)] : [];
  });
}

function subfolders(folder: string): string[] {
  const mayHoldOne = (entry: Dirent): boolean =>
    (entry.isDirectory() || entry.isSymbolicLink()) && !entry.name.startsWith(".") && entry.name !== "node_modules";
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter(mayHoldOne)
      .map(({ name }) => join(folder, name));
  } catch {
    return [];
  }
}

/**
 * A repository yields its submodules and the clones at its top. A plain folder yields the repositories that it holds.
 */
export function repositoriesIn(root: string, isRepository: boolean, most = Infinity): Repository[] {
  const found = submodulesOf(root);
  let left = MAX_FOLDERS;
  let level = [root];
  for (let depth = 0; depth < (isRepository ? 1 : MAX_DEPTH); depth++) {
    const folders = level.flatMap(subfolders).slice(0, left);
    left -= folders.length;
    level = folders.filter((folder) => {
      const repository = found.length < most && gitFolderAt(folder) && repositoryAt(realPath(folder));
      if (repository) found.push(repository, ...submodulesOf(repository.root));
      return !repository && left > 0 && found.length < most;
    });
  }
  return [...new Map(found.map((repository) => [repository.root, repository])).values()];
}

/** The repository around `path` comes first, then those around that one, as for a submodule. */
export function repositoriesAround(path: string, home: string, lookAt = repositoryAt): Repository[] {
  const repository = findRepository(path, home, lookAt);
  if (!repository) return [];
  const above = dirname(repository.root);
  return isInside(above, realPath(home)) ? [repository] : [repository, ...repositoriesAround(above, home, lookAt)];
}

/** Each worktree that holds `path` gives the matching path in its main checkout. */
export function inMainCheckouts(path: string, repositories: Repository[]): string[] {
  if (repositories.length === 0) return [];
  const real = realPath(path);
  return repositories
    .filter(({ root, mainRoot }) => root !== mainRoot && isInside(root, real))
    .map(({ root, mainRoot }) => join(mainRoot, relative(root, real)));
}
