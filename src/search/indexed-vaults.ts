import type { Context } from "../config/context.js";
import { expandPath } from "../config/folders.js";
import { isInside, realPath } from "../core/files.js";
import type { Database } from "../core/sqlite.js";
import { hasVault } from "../vault/presence.js";

/** An indexed vault is a folder of notes with its open index. It is the vault or one of `extra_vaults`. */
export interface IndexedVault {
  vault: string;
  isExtra: boolean;
  database: Database;
}

/**
 * The vault comes first, then those of `extra_vaults` that exist and may serve this purpose. Another `--dir` folder
 * stands alone.
 */
export function vaultContexts(context: Context, purpose: "search" | "recall"): Context[] {
  const { settings, folders } = context;
  if (settings.extra_vaults.length === 0 || realPath(context.vault) !== realPath(context.ownVault)) return [context];
  const vaults = settings.extra_vaults
    .filter(({ recall }) => recall || purpose === "search")
    .map(({ path }) => realPath(expandPath(path, folders.home)))
    .filter((vault) => !isInside(realPath(context.vault), vault) && isReachable({ ...context, vault }));
  return [context, ...[...new Set(vaults)].map((vault) => ({ ...context, vault }))];
}

function isReachable(context: Context): boolean {
  try {
    return hasVault(context);
  } catch {
    return false;
  }
}
