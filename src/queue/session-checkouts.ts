import { join } from "node:path";
import type { Folders } from "../config/folders.js";
import { isInside, listFolder, readRecord, realPath, removeFile, writeRecord } from "../core/files.js";
import { inMainCheckouts, repositoriesAround } from "../core/nested-repositories.js";
import { redact } from "../core/redact/redact.js";
import { findRepository, type Repository, repositoryAt } from "../core/repository.js";
import { safeSessionId } from "./session-marks.js";

/* The hooks record what a transcript does not tell: whose a worktree was, and the branch in a reftable repository. */

const CHECKOUTS_FORMAT = 1;
const MAX_CHECKOUTS = 100;
const SUFFIX = ".checkouts.json";

/** The file lies among the session's marks, so it is pruned and forgotten with them. */
const pathOf = (folders: Folders, id: string): string => join(folders.state, "sessions", safeSessionId(id) + SUFFIX);

export function seenCheckouts(folders: Folders, id: string | undefined): Repository[] {
  const checkouts = id && readRecord<{ checkouts?: Repository[] }>(pathOf(folders, id), CHECKOUTS_FORMAT)?.checkouts;
  return Array.isArray(checkouts) ? checkouts : [];
}

export const sessionsWithCheckouts = (folders: Folders): string[] =>
  listFolder(join(folders.state, "sessions")).flatMap((name) =>
    name.endsWith(SUFFIX) ? name.slice(0, -SUFFIX.length) : [],
  );

export function keepCheckouts(folders: Folders, id: string, checkouts: Repository[]): void {
  if (checkouts.length > 0) writeRecord(pathOf(folders, id), CHECKOUTS_FORMAT, { checkouts });
  else removeFile(pathOf(folders, id));
}

/** The checkouts around `paths` are added to those that the session was seen in. */
export function noteCheckouts(folders: Folders, id: string | undefined, paths: (string | undefined)[]): void {
  if (!id) return;
  const known = new Map(seenCheckouts(folders, id).map((checkout) => [checkout.root, checkout]));
  const news = [...new Set(paths)]
    .flatMap((path) => (path ? repositoriesAround(path, folders.home).reverse() : []))
    // A submodule goes when the worktree that holds it does.
    .filter(
      ({ root, mainRoot, usesReftable }, _, all) =>
        usesReftable ||
        root !== mainRoot ||
        all.some((outer) => outer.root !== outer.mainRoot && isInside(outer.root, root)),
    )
    .filter((checkout) => JSON.stringify(checkout) !== JSON.stringify(known.get(checkout.root)));
  for (const checkout of news) known.set(checkout.root, checkout);
  const checkouts = [...known.values()].slice(0, MAX_CHECKOUTS);
  try {
    if (news.length > 0) {
      const redacted = JSON.stringify(checkouts, (_, value) => (typeof value === "string" ? redact(value) : value));
      writeRecord(pathOf(folders, id), CHECKOUTS_FORMAT, { checkouts: JSON.parse(redacted) });
    }
  } catch {
    // A full disk must not cost the hook its own work.
  }
}

/**
 * The result holds `paths`, and where they would be in the main checkouts of the session's worktrees, which may be
 * gone.
 */
export function withMainCheckouts(folders: Folders, id: string | undefined, paths: (string | undefined)[]): string[] {
  const seen = seenCheckouts(folders, id);
  return paths.flatMap((path) => (path ? [path, ...inMainCheckouts(path, seen)] : []));
}

/**
 * The result is the repository that `path` was in at the time. Its worktree may since have been removed, or another put
 * in its place.
 */
export function repositoryAsSeen(
  path: string,
  home: string,
  seen: Repository[],
  lookAt = repositoryAt,
): Repository | undefined {
  const live = findRepository(path, home, lookAt);
  if (seen.length === 0 || !path.startsWith("/")) return live;
  const real = realPath(path);
  return [...seen.filter(({ root }) => isInside(root, real)), ...(live ? [live] : [])].sort(
    (a, b) => b.root.length - a.root.length,
  )[0];
}
