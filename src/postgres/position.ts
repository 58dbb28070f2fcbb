import type { Context } from "../config/context.js";
import { gitIn } from "../vault/git.js";
import { vaultId, vaultKey } from "../vault/identity.js";
import type { Position } from "./copies.js";
import { digestOf } from "./sql.js";

/** A vault is known by the id in its marker, else by its first commit. A plain folder can have no clones. */
export async function positionOf({ vault, env }: Context, machine: string): Promise<Position> {
  const git = (...args: string[]): Promise<string> => gitIn(vault, env)(args).catch(() => "");
  const times = (await git("rev-list", "--timestamp", "HEAD")).split("\n").filter(Boolean);
  const marked = vaultId(vault) === vaultKey(vault) ? undefined : vaultId(vault);
  const first = times.at(-1);
  const isShallow = (await git("rev-parse", "--is-shallow-repository")).startsWith("true");
  return {
    identity: digestOf(marked ?? (first ? [first, await git("rev-parse", "--show-prefix")] : [machine, vault])),
    began: first && !isShallow ? Number.parseInt(first, 10) : 0,
    commits: times.length,
  };
}
