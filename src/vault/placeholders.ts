import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { MementoError } from "../core/errors.js";

/** iCloud and the clients of Nextcloud and ownCloud leave these where they have taken a file off the disk. */
const placeholdersOf = (name: string): string[] => [`.${name}.icloud`, `${name}.nextcloud`, `${name}.owncloud`];

export const HOW_TO_DOWNLOAD = "Have the cloud drive keep the vault's folder downloaded.";

/** A file is evicted if it, or a folder above it, is in the cloud only. It is missing, but not deleted. */
export function isEvicted(vault: string, path: string): boolean {
  for (let part = path; part !== dirname(part) && !existsSync(join(vault, part)); part = dirname(part)) {
    if (placeholdersOf(basename(part)).some((name) => existsSync(join(vault, dirname(part), name)))) return true;
  }
  return false;
}

/** Call this before a file is created. The new file would replace the one in the cloud, on every machine. */
export function requireDownloaded(vault: string, path: string): void {
  if (isEvicted(vault, path))
    throw new MementoError("no-vault", `${path} is in the cloud, and not on this disk`, HOW_TO_DOWNLOAD);
}
