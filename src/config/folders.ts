import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";

export type Environment = Record<string, string | undefined>;

export interface Folders {
  home: string;
  /** This is the settings file that we write to. */
  settingsFile: string;
  data: string;
  state: string;
  cache: string;
  claude: string;
}

export function findFolders(env: Environment): Folders {
  const home = env.HOME || homedir();
  // The XDG specification says to ignore a relative value.
  const base = (name: string, fallback: string): string => {
    const value = env[name];
    return value && isAbsolute(value) ? value : join(home, fallback);
  };
  return {
    home,
    settingsFile: join(base("XDG_CONFIG_HOME", ".config"), "memento-vault", "memento.yml"),
    data: join(base("XDG_DATA_HOME", ".local/share"), "memento"),
    state: join(base("XDG_STATE_HOME", ".local/state"), "memento"),
    cache: join(base("XDG_CACHE_HOME", ".cache"), "memento"),
    claude: env.CLAUDE_CONFIG_DIR ? resolve(env.CLAUDE_CONFIG_DIR) : join(home, ".claude"),
  };
}

/** The weakest file comes first. All but the last are places where memento-vault looked. */
export function settingsFiles({ home, settingsFile }: Folders): string[] {
  const earlier = [".memento-vault.yml", ".config/memento-vault/memento.yml", "memento/memento.yml"];
  return [...earlier.map((path) => join(home, path)).filter((path) => path !== settingsFile), settingsFile];
}

/** `~` is expanded, and a relative path is resolved against `base`. */
export function expandPath(path: string, home: string, base = home): string {
  return resolve(base, path === "~" || path.startsWith("~/") ? join(home, path.slice(1)) : path);
}

/** The short form is for people to read. */
export function shortenPath(path: string, home: string): string {
  return path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}
