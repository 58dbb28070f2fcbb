import { rmSync } from "node:fs";
import { join } from "node:path";
import { MementoError } from "../core/errors.js";
import { vaultStateFolder } from "../vault/identity.js";
import type { Network } from "./network.js";
import type { Remote } from "./remote.js";
import type { VaultRepository } from "./repository.js";

export interface Branches {
  ours: string;
  theirs: string;
}

export async function currentBranch(repository: VaultRepository): Promise<string> {
  const ref = await repository.ask(["symbolic-ref", "--quiet", "HEAD"]);
  if (!ref) throw new MementoError("sync", "The vault is on no branch", "Switch back to its branch with git.");
  return ref.replace("refs/heads/", "");
}

/** Git's own settings say which of the remote's branches ours follows. */
export async function followedBranch(
  repository: VaultRepository,
  remote: Remote,
  ours: string,
): Promise<string | undefined> {
  if ((await repository.ask(["config", `branch.${ours}.remote`])) !== remote.name) return undefined;
  return (await repository.ask(["config", `branch.${ours}.merge`]))?.replace("refs/heads/", "");
}

export const trackingRef = (remote: Remote, branch: string): string => `refs/remotes/${remote.name}/${branch}`;

/** Clones of an empty remote will check out this branch. Git reveals it only to a clone. */
async function unbornBranch(
  repository: VaultRepository,
  remote: Remote,
  network: Network,
  ours: string,
): Promise<string> {
  const folder = join(vaultStateFolder(repository.context), "sync-probe");
  const clear = (): void => rmSync(folder, { recursive: true, force: true });
  clear();
  await network.run(["-c", `init.defaultBranch=${ours}`, "clone", "--quiet", "--bare", "--", remote.url, folder]);
  const head = await repository.git(["--git-dir", folder, "symbolic-ref", "HEAD"]).catch(() => "");
  clear();
  return /^refs\/heads\/(\S+)/.exec(head)?.[1] ?? ours;
}

/**
 * Call this after a fetch. It picks the remote's branch that ours follows, or else the default one, whatever its name.
 */
export async function chooseBranches(repository: VaultRepository, remote: Remote, network: Network): Promise<Branches> {
  const ours = await currentBranch(repository);
  const refs = async (prefix: string, format: string): Promise<string[]> =>
    (await repository.git(["for-each-ref", `--format=${format}`, prefix])).split("\n").filter(Boolean);
  const names = (await refs(trackingRef(remote, ""), "%(refname)"))
    .map((ref) => ref.slice(trackingRef(remote, "").length))
    .filter((name) => name !== "HEAD");
  const followed = await followedBranch(repository, remote, ours);
  if (followed && names.includes(followed)) return { ours, theirs: followed };
  if (names.length === 0) return { ours, theirs: await unbornBranch(repository, remote, network, ours) };

  const head = names.length > 1 ? await network.read(["ls-remote", "--symref", remote.name, "HEAD"]) : "";
  const preferred = [/^ref: refs\/heads\/(\S+)/.exec(head)?.[1], "main", "master", ours, ...names];
  const theirs = preferred.find((name) => name && names.includes(name)) ?? ours;
  const [owner] =
    (await refs("refs/heads/", "%(refname:short) %(upstream)"))
      .map((line) => line.split(" "))
      .find(([name, upstream]) => name !== ours && upstream === trackingRef(remote, theirs)) ?? [];
  if (owner)
    throw new MementoError(
      "sync",
      `The vault is on the branch ${ours}, and it is ${owner} that is synced`,
      "Switch back with git.",
    );
  return { ours, theirs };
}

/**
 * The next sync and the user's own `git pull` then use the same branch. A branch that follows another remote is left
 * alone.
 */
export async function follow(repository: VaultRepository, remote: Remote, { ours, theirs }: Branches): Promise<void> {
  if ((await followedBranch(repository, remote, ours)) === theirs) return;
  const other = await repository.ask(["config", `branch.${ours}.remote`]);
  if (other && other !== remote.name) return;
  await repository.git(["config", `branch.${ours}.merge`, `refs/heads/${theirs}`]);
  await repository.git(["config", `branch.${ours}.remote`, remote.name]);
}
