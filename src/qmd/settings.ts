import type { Context } from "../config/context.js";
import { realPath } from "../core/files.js";

/** The collections that the settings name, the vault's first. Another `--dir` folder stands alone. */
export function wantedCollections({ settings, vault, ownVault }: Context): string[] {
  const names = [settings.qmd_collection ?? [], settings.extra_qmd_collections].flat();
  return names.length > 0 && realPath(vault) === realPath(ownVault) ? [...new Set(names)] : [];
}
