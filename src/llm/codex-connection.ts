import { parse, stringify, TomlError } from "smol-toml";
import { MementoError } from "../core/errors.js";

/** Of the user's config.toml, only how to reach a model carries over: without it, work would bypass their gateway. */
const CARRIED = new Set([
  "model",
  "model_provider",
  "model_providers",
  "openai_base_url",
  "chatgpt_base_url",
  "forced_login_method",
  "forced_chatgpt_workspace_id",
]);

export interface Connection {
  /** The carried settings are TOML, with top-level keys first and then tables. */
  toml: string;
  /** The map holds each carried top-level key whose value is a plain string. */
  values: Map<string, string>;
}

function parseConfig(config: string): Record<string, unknown> {
  try {
    // Codex tells 1 from 1.0, so integers are kept apart from floats.
    return parse(config, { integersAsBigInt: true });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The parser's own message quotes the lines nearby, which may hold a key.
    throw new MementoError("no-backend", `Codex's config.toml is not valid TOML (line ${error.line})`, "Correct it.");
  }
}

/** A file that cannot be read is refused, since it may name a gateway. */
export function connectionIn(config: string): Connection {
  const carried = Object.entries(parseConfig(config)).filter(([key]) => CARRIED.has(key));
  return {
    toml: stringify(Object.fromEntries(carried), { numbersAsFloat: true }).trim(),
    values: new Map(carried.flatMap(([key, value]) => (value && typeof value === "string" ? [[key, value]] : []))),
  };
}
