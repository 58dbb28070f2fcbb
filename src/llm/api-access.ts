import type { Context } from "../config/context.js";
import { settingsFiles } from "../config/folders.js";
import { readSettings } from "../config/read-settings.js";
import { MementoError } from "../core/errors.js";
import { sessionEnvironment } from "./claude-settings.js";
import { KEYS, plainAddress, routingIn } from "./route-variables.js";

const ANTHROPIC = "https://api.anthropic.com";

/** This pairs an address for the `anthropic-api` back end with the credential that belongs to it. */
export interface ApiAccess {
  address: string;
  apiKey?: string;
  authToken?: string;
  /** The headers are written as in ANTHROPIC_CUSTOM_HEADERS. */
  headers?: string;
  payer: string;
}

const lack = (cause: string, hint: string): MementoError => new MementoError("no-backend", cause, hint);

/** Memento's settings are one pair of address and key, and the environment is another. The two are never mixed. */
export function findApiAccess({ env: inheritedEnv, folders, settings }: Context): ApiAccess {
  const env = sessionEnvironment(inheritedEnv);
  const routing = routingIn(env, "claude");
  const inheritedAddress = plainAddress(env.ANTHROPIC_BASE_URL) || ANTHROPIC;
  const address = plainAddress(settings.llm_api_base) || inheritedAddress;
  const headers = address === inheritedAddress ? env.ANTHROPIC_CUSTOM_HEADERS : undefined;
  const cloud = routing.find((name) => name.startsWith("CLAUDE_CODE_USE_"));
  if (cloud && !settings.llm_api_base)
    throw lack(
      `anthropic-api cannot follow ${cloud}`,
      "Set llm_backend to claude, or llm_api_base to where calls may go.",
    );

  const apiKey = readSettings(settingsFiles(folders)).settings.llm_api_key;
  if (apiKey && (settings.llm_api_base || address === ANTHROPIC))
    return { address, apiKey, headers, payer: "the llm_api_key setting" };
  const inherited = KEYS.claude.find((name) => env[name]);
  if (inherited && (address === inheritedAddress || (settings.use_inherited_api_key && routing.length === 0))) {
    const credential = inherited === "ANTHROPIC_API_KEY" ? { apiKey: env[inherited] } : { authToken: env[inherited] };
    return { address, ...credential, headers, payer: inherited };
  }
  // A local server needs no key, but the SDK does.
  if (settings.llm_api_base)
    return { address, apiKey: "none", headers, payer: "nobody: llm_api_base is called without a key" };
  if (address === ANTHROPIC) throw lack("anthropic-api has no key", "Set llm_api_key or ANTHROPIC_API_KEY.");
  throw lack(
    "anthropic-api has no key for ANTHROPIC_BASE_URL",
    "Set ANTHROPIC_API_KEY beside it, or llm_api_base with llm_api_key.",
  );
}
