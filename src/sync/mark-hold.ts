import { MINUTE_MS } from "../core/time.js";
import { heldBackIn, restoreHold } from "../vault/held-back.js";
import { markedFree, readHold } from "../vault/hold-record.js";
import { hasVaultMarker } from "../vault/identity.js";
import { markHold } from "../vault/template.js";
import { withVaultLock, writeVault } from "../vault/writer.js";
import { isMarkdown } from "./file-kinds.js";
import type { VaultRepository } from "./repository.js";

/**
 * Mends this machine's records of what is held back. Where the user commits held-back notes with git, every clone has
 * them, so the marker must say so too, also if it came from a machine that holds nothing back. The caller commits.
 */
export async function recordHold(repository: VaultRepository): Promise<void> {
  const { context } = repository;
  const hold = readHold(context);
  if (!hold) return;
  await withVaultLock(context, MINUTE_MS, () => restoreHold(context));
  const isMarked = markedFree(context.vault)?.every((place) => hold.free.includes(place));
  if (isMarked || !hasVaultMarker(context.vault)) return;
  const tracked = (await repository.git(["ls-files", "-z"])).split("\0");
  if (tracked.filter(isMarkdown).some(heldBackIn(context))) await writeVault(context, markHold);
}
