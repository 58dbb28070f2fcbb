import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.js";
import { findRepository } from "../core/repository.js";
import { MINUTE_MS } from "../core/time.js";
import { commitPending } from "../vault/commit.js";
import { gitIn } from "../vault/git.js";
import { clearChanges, listChanges, PendingChange, pathsIn } from "../vault/uncommitted.js";
import { withVaultLock } from "../vault/writer.js";

/** The subjects of writes that wait for their commit have titles in them. The caller holds the vault's lock. */
export function rewordPendingChanges(context: Context, subject: string, isKept = (_path: string) => true): void {
  const changes = listChanges(context);
  if (changes.every((change) => change.subject === subject && change.paths.every(isKept))) return;
  const reworded = new PendingChange(context);
  reworded.describe(subject);
  for (const path of pathsIn(changes)) if (isKept(path)) reworded.add(path);
  clearChanges(changes);
}

/** The result is undefined when git cannot tell. */
async function trackedPaths({ vault, folders, env }: Context): Promise<Set<string> | undefined> {
  if (!findRepository(vault, folders.home)) return new Set();
  const listed = await gitIn(vault, env)(["ls-files", "-z"]).catch(() => undefined);
  return listed === undefined ? undefined : new Set(listed.split("\0"));
}

/**
 * The result says why the commit must wait, if it must. A waiting commit drops the names of deleted files that git
 * never had.
 */
export async function commitForgetting(context: Context, subject: string): Promise<string | undefined> {
  await withVaultLock(context, MINUTE_MS, () => rewordPendingChanges(context, subject));
  const { problem } = await commitPending(context);
  const tracked = problem ? await trackedPaths(context) : undefined;
  const isKept = (path: string): boolean => tracked?.has(path) || existsSync(join(context.vault, path));
  if (tracked) await withVaultLock(context, MINUTE_MS, () => rewordPendingChanges(context, subject, isKept));
  return problem;
}
