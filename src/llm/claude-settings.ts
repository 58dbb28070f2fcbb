import { join } from "node:path";
import type { Context } from "../config/context.js";
import { type Environment, findFolders } from "../config/folders.js";
import { isObject, parseJsonObject, readText } from "../core/files.js";

export type ClaudeSettings = Record<string, unknown> & { env: Environment };

/** Claude Code passes over a file that it cannot read or parse, and so do we. */
function readFile(path: string): ClaudeSettings {
  try {
    const settings = parseJsonObject(readText(path) ?? "") ?? {};
    const variables = Object.entries(isObject(settings.env) ? settings.env : {});
    return { ...settings, env: Object.fromEntries(variables.map(([name, value]) => [name, String(value)])) };
  } catch {
    return { env: {} };
  }
}

/** `env` selects the login whose settings are read. */
export const loginSettings = (env: Environment): ClaudeSettings =>
  readFile(join(findFolders(env).claude, "settings.json"));

export function projectSettings(folder: string): ClaudeSettings {
  const [shared, local] = ["settings.json", "settings.local.json"].map((name) =>
    readFile(join(folder, ".claude", name)),
  );
  return { ...shared, ...local, env: { ...shared?.env, ...local?.env } };
}

/**
 * In a session, Claude Code lays the variables of its settings over the shell's. A process that it started has them
 * already, under those of the project, which must stay on top.
 */
export function sessionEnvironment(env: Environment): Environment {
  const settings = loginSettings(env).env;
  return env.CLAUDECODE ? { ...settings, ...env } : { ...env, ...settings };
}

/** Claude Code keeps its MCP servers and projects in this file, which lies beside its folder unless that was moved. */
export const serversFile = ({ env, folders }: Context): string =>
  join(env.CLAUDE_CONFIG_DIR ? folders.claude : folders.home, ".claude.json");
