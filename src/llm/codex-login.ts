import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Context } from "../config/context.js";
import type { Environment } from "../config/folders.js";
import { readText } from "../core/files.js";
import { connectionIn } from "./codex-connection.js";
import { isolatedEnvironment } from "./isolated-environment.js";
import { KEYS, plainAddress, routingIn } from "./route-variables.js";

export const LOG_IN_TO_CODEX = 'Run `codex login`, with cli_auth_credentials_store = "file" if it uses a keyring';

export interface CodexLogin {
  env: Environment;
  /** These lines of config.toml say where to connect. */
  connection: string;
  /** These files are the user's own, and hold the login. */
  files: string[];
  loggedIn: boolean;
  payer: string;
}

/**
 * The result says how `codex` reaches a model, and who pays. As with `claude`, an inherited key is often a project's,
 * so it comes last.
 */
export function resolveCodexLogin({ env: inheritedEnv, folders, settings }: Context): CodexLogin {
  const home = resolve(inheritedEnv.CODEX_HOME || join(folders.home, ".codex"));
  const { toml, values } = connectionIn(readText(join(home, "config.toml")) ?? "");
  const { CODEX_API_KEY, CODEX_ACCESS_TOKEN, OPENAI_BASE_URL, ...env } = isolatedEnvironment(inheritedEnv);
  const hasOwn = existsSync(join(home, "auth.json"));
  const provider = values.get("model_provider") ?? "openai";
  const gateway = provider === "openai" ? values.has("openai_base_url") && "openai_base_url" : provider;
  const hasAddress = routingIn(inheritedEnv, "codex").length > 0;
  // A key that came with an address is not for the gateway of config.toml, unless that is the same one.
  const isForElsewhere =
    hasAddress && gateway && plainAddress(values.get("openai_base_url")) !== plainAddress(OPENAI_BASE_URL);
  const inherited = isForElsewhere ? undefined : KEYS.codex.find((name) => inheritedEnv[name]);
  // Beside a gateway, the key that came with it, or that Codex itself reads, stands in for the login.
  const isGatewayKey = hasAddress || (gateway && inherited !== "OPENAI_API_KEY");
  const usesOwn = hasOwn && !(inherited && (isGatewayKey || settings.use_inherited_api_key));
  // The user's login must not be sent to an inherited address.
  const address = !usesOwn && !gateway && hasAddress && OPENAI_BASE_URL;
  const through = address ? ", through OPENAI_BASE_URL" : gateway ? `, through ${gateway} in its config.toml` : "";
  const connection = address ? `openai_base_url = ${JSON.stringify(address)}\n${toml}` : toml;
  const login = { env, connection, files: [], loggedIn: true };

  if (usesOwn) {
    const files = ["auth.json", "auth.lock"].map((name) => join(home, name)).filter((path) => existsSync(path));
    return { ...login, files, payer: `codex's own login${through}` };
  }
  if (inherited) {
    const why = isGatewayKey
      ? "the gateway's key"
      : hasOwn
        ? "set by use_inherited_api_key"
        : "codex has no login of its own";
    // Codex does not read OPENAI_API_KEY by itself.
    const key = inherited === "OPENAI_API_KEY" ? env.OPENAI_API_KEY : CODEX_API_KEY;
    const payer = `the inherited ${inherited} (${why})${through}`;
    return { ...login, env: { ...env, CODEX_API_KEY: key, CODEX_ACCESS_TOKEN }, payer };
  }
  if (address || gateway) return { ...login, payer: `whoever serves it: codex is not logged in${through}` };
  return { ...login, loggedIn: false, payer: "nobody: codex is not logged in" };
}
