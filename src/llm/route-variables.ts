import type { Environment } from "../config/folders.js";
import type { Client } from "../queue/route-marks.js";

/* Variables are known by the form of their names, so that a provider that is added to Claude Code counts too. */

const CREDENTIAL = /KEY|TOKEN(?!S)|SECRET|PASSWORD|HEADERS/;
const FAMILY: Record<Client, RegExp> = {
  claude: /^(?:ANTHROPIC_|CLAUDE_CODE_(?:USE_|OAUTH_|SKIP_\w+_AUTH$|\w*(?:URL|ENDPOINT|PROVIDER|GATEWAY)$))/,
  codex: /^(?:OPENAI_(?:BASE_URL|API_KEY)|CODEX_(?:API_KEY|ACCESS_TOKEN))$/,
};
/** These variables choose a model or a feature, wherever the call goes. */
const TUNING = /MODEL|_OAUTH_|_(?:BETAS|LOG|TOOL|PLUGINS|SEARCH)$/;
const SWITCH = "CLAUDE_CODE_USE_";
const ADDRESS = /(?:URL|URI|BASE|ENDPOINT|HOST|ADDRESS|SOCKET|PROXY|PROVIDER|GATEWAY)$/;
/** Each matches a cloud's switches and its variables, which mean nothing while those switches are off. */
const CLOUDS = [/(?:^|_)AWS(?:_|$)|BEDROCK|MANTLE/, /^(?:GOOGLE|GCLOUD|CLOUDSDK|CLOUD_ML)_|VERTEX/, /^AZURE_|FOUNDRY/];
/** These say where in a cloud a call goes, or whose account it reaches. */
const ACCOUNT =
  /PROFILE|REGION|PROJECT|ENDPOINT|TENANT|ACCOUNT|ROLE_ARN|CLIENT_ID|ACCESS_KEY_ID|BEARER_TOKEN|CREDENTIALS|CONFIG(?:_FILE|_DIR|_NAME)?$/;
/** A cloud's other keys are for its other services, or follow from the id of the key. */
const CLOUD_SECRET = /CLIENT_SECRET|ACCESS_TOKEN/;
const SAME_AS_UNSET = /^(?:|0|false|no|off|https:\/\/api\.(?:anthropic|openai)\.com)$/i;

/** Each client sends these keys in place of its saved login. */
export const KEYS: Record<Client, string[]> = {
  claude: ["ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY"],
  codex: ["CODEX_API_KEY", "CODEX_ACCESS_TOKEN", "OPENAI_API_KEY"],
};

/** An address is reduced to one spelling. */
export const plainAddress = (value = ""): string => value.trim().replace(/(?:\/v1)?\/*$/, "");

export const isSecret = (name: string): boolean => CREDENTIAL.test(name);

const isOfCloud = (name: string): boolean => CLOUDS.some((cloud) => cloud.test(name));

const namesSetIn = (env: Environment): string[] =>
  Object.keys(env)
    .filter((name) => !SAME_AS_UNSET.test(plainAddress(env[name])) && !TUNING.test(name))
    .sort();

const switchesAmong = (names: string[], client: Client): string[] =>
  client === "claude" ? names.filter((name) => name.startsWith(SWITCH)) : [];

/** A switch that we do not know may read the variables of any cloud. */
const isSwitchedOn = (name: string, switches: string[]): boolean =>
  CLOUDS.some((cloud) => cloud.test(name) && switches.some((one) => cloud.test(one) || !isOfCloud(one)));

/** The variables that are set and send calls elsewhere than to the client's maker, or pick the account there, by name. */
export function routingIn(env: Environment, client: Client): string[] {
  const names = namesSetIn(env);
  const switches = switchesAmong(names, client);
  const isRouting = (name: string): boolean => {
    if (switches.includes(name)) return true;
    if (isOfCloud(name)) return isSwitchedOn(name, switches);
    if (ADDRESS.test(name) || env[name]?.includes("://")) return true;
    return switches.some((one) => name.includes(one.slice(SWITCH.length)) || ACCOUNT.test(name));
  };
  return [
    ...names.filter((name) => FAMILY[client].test(name) && !isSecret(name) && isRouting(name)),
    ...names.filter((name) => !FAMILY[client].test(name) && ACCOUNT.test(name) && isSwitchedOn(name, switches)),
  ];
}

/** The credentials that are set and that the client would send, by name. */
export function credentialsIn(env: Environment, client: Client): string[] {
  const names = namesSetIn(env);
  const switches = switchesAmong(names, client);
  return names.filter((name) =>
    FAMILY[client].test(name)
      ? isSecret(name) && (!isOfCloud(name) || isSwitchedOn(name, switches))
      : CLOUD_SECRET.test(name) && isSwitchedOn(name, switches),
  );
}

/** The environment without any cloud's account, which leaves the choice to a login's settings. */
export const withoutCloudAccounts = (env: Environment): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !isOfCloud(name)));

/** The environment loses the client's addresses, their credentials and their names for models. */
export const withoutRouting = (env: Environment, client: Client): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !FAMILY[client].test(name)));
