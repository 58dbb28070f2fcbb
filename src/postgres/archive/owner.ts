import type { Context } from "../../config/context.js";
import { gitIn } from "../../vault/git.js";
import { vaultId } from "../../vault/identity.js";
import { machineId } from "../machine.js";
import { digestOf } from "../sql.js";

/** The owner says whose conversations these are. The server adds the login, and shows no other login's rows. */
export interface Owner {
  /** This value is the same on each of the person's machines. */
  owner: string;
  machine: string;
  archive: string;
}

/** Teammates may share a login, and even a vault, but not their address in git. Without one, a machine stands alone. */
export async function ownerOf({ vault, env, folders }: Context): Promise<Owner> {
  const machine = await machineId(folders);
  const email = await gitIn(folders.home, env)(["config", "--global", "--includes", "user.email"]).catch(() => "");
  const archive = digestOf(vaultId(vault));
  return { owner: digestOf(archive, email.trim().toLowerCase() || machine), machine, archive };
}
