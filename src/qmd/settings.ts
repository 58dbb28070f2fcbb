import type { Context } from "../config/context.js";
import { realPath } from "../core/files.js";

/** The settings name the collections, and the vault's comes first. Another `--dir` folder stands alone. */
export function wantedCollections({ settings, vault, ownVault }: Context): string[] {
  const names = [settings.qmd_collection ?? [], settings.extra_qmd_collections].flat();
  return names.length > 0 && realPath(vault) === realPath(ownVault) ? [...new Set(names)] : [];
}
