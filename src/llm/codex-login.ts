import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Context } from "../config/context.js";
import type { Environment } from "../config/folders.js";
import { readText } from "../core/files.js";
import { connectionIn } from "./codex-connection.js";
import { isolatedEnvironment } from "./isolated-environment.js";

export const LOG_IN_TO_CODEX = 'Run `codex login`, with cli_auth_credentials_store = "file" if it uses a keyring';

export interface CodexLogin {
  env: Environment;
  /** The lines of config.toml that say where to connect. */
  connection: string;
  /** The user's own files that hold the login. */
  files: string[];
  loggedIn: boolean;
  payer: string;
}

/** How `codex` gets at a model, and who pays. As with `claude`, an inherited key is often a project's, so it comes last. */
export function resolveCodexLogin({ env: inheritedEnv, folders, settings }: Context): CodexLogin {
  const home = resolve(inheritedEnv.CODEX_HOME || join(folders.home, ".codex"));
  const { toml, values } = connectionIn(readText(join(home, "config.toml")) ?? "");
  const { CODEX_API_KEY, CODEX_ACCESS_TOKEN, OPENAI_BASE_URL, ...env } = isolatedEnvironment(inheritedEnv);
  const hasOwn = existsSync(join(home, "auth.json"));
  const inherited = ["CODEX_API_KEY", "CODEX_ACCESS_TOKEN", "OPENAI_API_KEY"].find((name) => inheritedEnv[name]);
  const provider = values.get("model_provider") ?? "openai";
  const gateway = provider === "openai" ? values.has("openai_base_url") && "openai_base_url" : provider;
  const usesOwn = hasOwn && !(inherited && settings.use_inherited_api_key);
  // An inherited address goes with an inherited key: the user's login must not be sent there.
  const address = !usesOwn && !gateway && OPENAI_BASE_URL;
  const through = address ? ", through OPENAI_BASE_URL" : gateway ? `, through ${gateway} in its config.toml` : "";
  const connection = address ? `openai_base_url = ${JSON.stringify(address)}\n${toml}` : toml;
  const login = { env, connection, files: [], loggedIn: true };

  if (usesOwn) {
    const files = ["auth.json", "auth.lock"].map((name) => join(home, name)).filter((path) => existsSync(path));
    return { ...login, files, payer: `codex's own login${through}` };
  }
  if (inherited) {
    const why = hasOwn ? "set by use_inherited_api_key" : "codex has no login of its own";
    // Codex does not read OPENAI_API_KEY by itself.
    const key = inherited === "OPENAI_API_KEY" ? env.OPENAI_API_KEY : CODEX_API_KEY;
    const payer = `the inherited ${inherited} (${why})${through}`;
    return { ...login, env: { ...env, CODEX_API_KEY: key, CODEX_ACCESS_TOKEN }, payer };
  }
  if (address || gateway) return { ...login, payer: `whoever serves it: codex is not logged in${through}` };
  return { ...login, loggedIn: false, payer: "nobody: codex is not logged in" };
}
