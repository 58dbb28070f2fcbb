import { loadContext } from "./config/context.js";
import type { Vault, VaultOptions } from "./library/types.js";
import { vaultOver } from "./library/vault.js";

export { type ErrorCode, MementoError } from "./core/errors.js";
export type * from "./library/types.js";

/** The vault is the user's own, or any folder of Markdown. It holds nothing open, so there is nothing to close. */
export async function openVault(options: VaultOptions = {}): Promise<Vault> {
  return vaultOver(await loadContext(process.env, options.dir), options.project);
}
