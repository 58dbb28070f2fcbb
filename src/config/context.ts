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

/** Each agent sets its variable for the commands that it runs. */
export const AGENT_VARIABLES = { claude: "CLAUDECODE", codex: "CODEX_THREAD_ID", gemini: "GEMINI_CLI" };

/** Any other agent or script can set `AI_AGENT`. */
export const isRunByAgent = ({ env }: Context): boolean =>
  ["AI_AGENT", ...Object.values(AGENT_VARIABLES)].some((name) => env[name]);
