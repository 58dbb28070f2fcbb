import type { Context } from "../config/context.js";
import { settingsFiles } from "../config/folders.js";
import { readSettings } from "../config/read-settings.js";

/** The key for the `anthropic-api` back end, and whose it is. Undefined when there is none to be had. */
export function findApiKey({ env, folders, settings }: Context): { key: string; payer: string } | undefined {
  const own = readSettings(settingsFiles(folders)).settings.llm_api_key;
  if (own) return { key: own, payer: "the llm_api_key setting" };
  if (env.ANTHROPIC_API_KEY) return { key: env.ANTHROPIC_API_KEY, payer: "ANTHROPIC_API_KEY" };
  // A local server needs no key, but the SDK does.
  return settings.llm_api_base ? { key: "none", payer: "nobody: llm_api_base is called without a key" } : undefined;
}
