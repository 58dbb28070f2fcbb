import { type Environment, expandPath, type Folders, findFolders } from "./folders.js";
import { readInstallRecord } from "./install-record.js";
import type { Settings } from "./settings.js";
import { loadSettings } from "./settings-cache.js";
import { isUnreadable } from "./unreadable.js";

/** A context holds what an entry point learns from its surroundings and passes inward. */
export interface Context {
  env: Environment;
  folders: Folders;
  settings: Settings;
  /** The work is done on this folder of notes. */
  vault: string;
  /** The user's own vault is the same as `vault`, unless `--dir` names another folder. */
  ownVault: string;
}

export async function loadContext(env: Environment, dir?: string): Promise<Context> {
  const folders = findFolders(env);
  const settings = await loadSettings(folders);
  const typed = (path: string): string => expandPath(path, folders.home, ".");
  const installed = isUnreadable(settings, "vault_path") ? readInstallRecord(folders)?.vault : undefined;
  const ownVault = env.MEMENTO_VAULT_PATH
    ? typed(env.MEMENTO_VAULT_PATH)
    : (installed ?? expandPath(settings.vault_path, folders.home));
  return { env, folders, settings, ownVault, vault: dir ? typed(dir) : ownVault };
}

/** Claude Code sets both for the commands that it runs; any other agent or script can set the first. */
export const isRunByAgent = ({ env }: Context): boolean => Boolean(env.AI_AGENT || env.CLAUDECODE);
