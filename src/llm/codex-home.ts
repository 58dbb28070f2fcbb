import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import type { Folders } from "../config/folders.js";
import { listFolder, makePrivateFolder } from "../core/files.js";
import { isAbandoned, processIdentity } from "../core/process-identity.js";
import { MINUTE_MS } from "../core/time.js";

const homesFolder = (folders: Folders): string => join(folders.state, "codex");
const remove = (home: string): void => rmSync(home, { recursive: true, force: true, maxRetries: 3 });

/**
 * `work` runs with a CODEX_HOME made for it, since no flag keeps Codex from the AGENTS.md in the user's own. The login
 * is linked, not copied: a token that Codex refreshes must reach the user's file, or their login would lapse.
 */
export async function withCodexHome<T>(
  folders: Folders,
  loginFiles: string[],
  work: (home: string) => Promise<T>,
): Promise<T> {
  makePrivateFolder(homesFolder(folders));
  const home = mkdtempSync(join(homesFolder(folders), `${processIdentity(process.pid)}-`));
  try {
    for (const file of loginFiles) symlinkSync(file, join(home, basename(file)));
    return await work(home);
  } finally {
    remove(home);
  }
}

/** What a killed caller left may hold its prompt, in Codex's log. */
export function removeStrayCodexHomes(folders: Folders): void {
  for (const name of listFolder(homesFolder(folders))) {
    const home = join(homesFolder(folders), name);
    if (isAbandoned(name, home, 60 * MINUTE_MS)) remove(home);
  }
}
