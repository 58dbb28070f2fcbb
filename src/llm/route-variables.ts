import type { Environment } from "../config/folders.js";
import type { Client } from "../queue/route-marks.js";

/* Variables are known by the form of their names, so that a provider that is added to Claude Code counts too. */

const CREDENTIAL = /KEY|TOKEN(?!S)|SECRET|PASSWORD|HEADERS/;
const FAMILY: Record<Client, RegExp> = {
  claude: /^(?:ANTHROPIC_|CLAUDE_CODE_(?:USE_|OAUTH_|SKIP_\w+_AUTH$|\w*(?:URL|ENDPOINT|PROVIDER|GATEWAY)$))/,
  codex: /^(?:OPENAI_(?:BASE_URL|API_KEY)|CODEX_(?:API_KEY|ACCESS_TOKEN))$/,
};
/** These choose a model or a feature, wherever the call goes. */
const TUNING = /MODEL|_OAUTH_|_(?:BETAS|LOG|TOOL|PLUGINS|SEARCH)$/;
/** Other programs use these too, so they count only beside a provider's switch. */
const CLOUD_ACCOUNT =
  /^(?:AWS|AZURE|GOOGLE|GCLOUD|CLOUDSDK|CLOUD_ML|VERTEX)_\w*(?:PROFILE|REGION|PROJECT|ENDPOINT|TENANT)/;
const SAME_AS_UNSET = /^(?:|0|false|no|off|https:\/\/api\.(?:anthropic|openai)\.com)$/i;

/** The keys that each client sends in place of its saved login. */
export const KEYS: Record<Client, string[]> = {
  claude: ["ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY"],
  codex: ["CODEX_API_KEY", "CODEX_ACCESS_TOKEN", "OPENAI_API_KEY"],
};

/** One spelling for an address. */
export const plainAddress = (value = ""): string => value.trim().replace(/(?:\/v1)?\/*$/, "");

/** The variables that are set and send calls elsewhere than to the client's maker, by name. */
export function routingIn(env: Environment, client: Client): string[] {
  const set = Object.keys(env).filter((name) => !CREDENTIAL.test(name) && !SAME_AS_UNSET.test(plainAddress(env[name])));
  const own = set.filter((name) => FAMILY[client].test(name) && !TUNING.test(name));
  const isCloud = own.some((name) => name.startsWith("CLAUDE_CODE_USE_"));
  return [...own.sort(), ...set.filter((name) => isCloud && CLOUD_ACCOUNT.test(name)).sort()];
}

/** The client's own credentials that are set, by name. */
export const credentialsIn = (env: Environment, client: Client): string[] =>
  Object.keys(env)
    .filter((name) => env[name] && FAMILY[client].test(name) && CREDENTIAL.test(name) && !TUNING.test(name))
    .sort();

/** The environment without its addresses, their credentials and their names for models. */
export const withoutRouting = (env: Environment, client: Client): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !FAMILY[client].test(name)));
