import { MementoError, newerFormatError } from "../../core/errors.js";
import { parseJsonObject } from "../../core/files.js";
import { VAULT_FORMAT, VAULT_MARKER } from "../../vault/identity.js";
import { findStranger, isTombstone } from "./file-kinds.js";
import type { Tree, VaultRepository } from "./repository.js";

export function rewrittenHistory(url: string): MementoError {
  return new MementoError(
    "sync",
    `The history here or at ${url} was rewritten, and a merge would bring back what was purged`,
    "Move the vault aside and run `memento install --from URL`, or, if nothing was purged, `memento sync --remote URL`.",
  );
}

async function markerOf(repository: VaultRepository, tree: Tree): Promise<Record<string, unknown> | undefined> {
  const id = tree.get(VAULT_MARKER)?.id;
  return id === undefined ? undefined : parseJsonObject(await repository.git(["cat-file", "blob", id]));
}

/** Throws unless the remote's commit may be merged, and so be pushed to. */
export async function checkRemote(
  repository: VaultRepository,
  url: string,
  commits: { ours: string | undefined; theirs: string },
): Promise<void> {
  const theirs = await repository.treeOf(commits.theirs);
  const marker = await markerOf(repository, theirs);
  if (Number(marker?.format) > VAULT_FORMAT) throw newerFormatError(`The vault at ${url}`);
  if (commits.ours && (await repository.ask(["merge-base", commits.ours, commits.theirs]))) return;

  // A slip in the address must not publish private notes in some project's repository.
  const paths = [...theirs.keys()];
  const stranger = findStranger(paths);
  if (stranger) {
    throw new MementoError(
      "sync",
      `${url} is no vault: it holds other files, such as ${stranger}`,
      "Name an empty repository, or your vault's, with `memento sync --remote URL`.",
    );
  }
  const ours = await repository.treeOf(commits.ours);
  const isSameVault = marker?.id !== undefined && marker.id === (await markerOf(repository, ours))?.id;
  if (isSameVault && [...paths, ...ours.keys()].some(isTombstone)) throw rewrittenHistory(url);
}
