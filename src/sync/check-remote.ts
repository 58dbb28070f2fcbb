import type { Context } from "../config/context.js";
import { MementoError, newerFormatError } from "../core/errors.js";
import { parseJsonObject } from "../core/files.js";
import { VAULT_FORMAT, VAULT_MARKER } from "../vault/identity.js";
import { isDailyLog } from "../vault/paths.js";
import { parseAddress, withoutCredentials } from "./address.js";
import { adviceFor } from "./advice.js";
import { findNonVaultFile, isMarkdown, isTombstone } from "./file-kinds.js";
import { PROMOTED } from "./promote/promoted-notes.js";
import { isTeamVault, listTeamVaults } from "./promote/team-vaults.js";
import { listRemotes } from "./remote.js";
import type { Tree, VaultRepository } from "./repository.js";
import { remoteOfVault } from "./status.js";

export function rewrittenHistory(context: Context, url: string): MementoError {
  const { sync, fetchAnew } = adviceFor(context);
  return new MementoError(
    "sync",
    `The history here or at ${url} was rewritten, and a merge would bring back what was purged`,
    `Move the vault aside, ${fetchAnew}, and copy over what was never pushed. If nothing was purged, run \`${sync} --remote URL\`.`,
  );
}

const teamsRemote = (url: string): MementoError =>
  new MementoError(
    "sync",
    `${url} is a team's vault, and a sync would publish all of yours there`,
    "Clone it with git, list it in extra_vaults, and sync it with --dir.",
  );

const isSameAddress = (a: string, b: string): boolean =>
  new Set([a, b].map((url) => url.replace(/(?:\.git)?\/*$/, "").toLowerCase())).size === 1;

/** The address of another of the user's vaults is refused, since the two would become one. */
export async function checkAddress(repository: VaultRepository, typed: string): Promise<void> {
  const { context } = repository;
  const url = withoutCredentials(
    (await listRemotes(repository)).get(typed) ?? parseAddress(typed, context.folders.home).url,
  );
  const isOwn = !isTeamVault(context);
  const others = isOwn ? listTeamVaults(context).map(({ vault }) => vault) : [context.ownVault];
  for (const vault of others) {
    const remote = await remoteOfVault({ ...context, vault });
    if (!remote || !isSameAddress(remote.url, url)) continue;
    if (isOwn) throw teamsRemote(url);
    throw new MementoError("sync", `${url} is your own vault's remote`, "Name the team's, or leave out --dir.");
  }
}

async function markerOf(repository: VaultRepository, tree: Tree): Promise<Record<string, unknown> | undefined> {
  const id = tree.get(VAULT_MARKER)?.id;
  return id === undefined ? undefined : parseJsonObject(await repository.git(["cat-file", "blob", id]));
}

/** The call throws unless the remote's commit may be merged, and so be pushed to. */
export async function checkRemote(
  repository: VaultRepository,
  url: string,
  commits: { ours: string | undefined; theirs: string },
): Promise<void> {
  const { context } = repository;
  const theirs = await repository.treeOf(commits.theirs);
  const marker = await markerOf(repository, theirs);
  if (Number(marker?.format) > VAULT_FORMAT) throw newerFormatError(`The vault at ${url}`);
  if (commits.ours && (await repository.ask(["merge-base", commits.ours, commits.theirs]))) return;

  // A slip in the address must not publish private notes in some project's repository.
  const paths = [...theirs.keys()];
  const stranger = findNonVaultFile(paths);
  if (stranger) {
    throw new MementoError(
      "sync",
      `${url} is no vault: it holds other files, such as ${stranger}`,
      "Name an empty repository, or your vault's, with `memento sync --remote URL`.",
    );
  }
  const ours = await repository.treeOf(commits.ours);
  // A team's vault has no id, and so may be any other that has none.
  const isSameVault = commits.ours !== undefined && marker?.id === (await markerOf(repository, ours))?.id;
  if (isSameVault && [...paths, ...ours.keys()].some(isTombstone)) throw rewrittenHistory(context, url);
  // A vault with daily logs is somebody's own, even if a team's note was copied into it.
  if (isSameVault || isTeamVault(context) || paths.filter(isMarkdown).some(isDailyLog)) return;
  const promoted = ["grep", "--quiet", "-I", "-E", `^${PROMOTED}: v[0-9]+-`, commits.theirs];
  if ((await repository.ask(promoted)) !== undefined) throw teamsRemote(url);
}
