import type { Environment } from "../config/folders.js";
import { fingerprint } from "../core/fingerprint.js";
import type { Client, Destination, Route } from "../queue/route-marks.js";
import { projectSettings, sessionEnvironment } from "./claude-settings.js";
import { accountOf } from "./cloud-accounts.js";
import { credentialsIn, isSecret, plainAddress, routingIn } from "./route-variables.js";

export const UNKNOWN = "unknown";
export const LOGIN_VARIABLE: Record<Client, string> = { claude: "CLAUDE_CONFIG_DIR", codex: "CODEX_HOME" };
/** These digits are too few to help anyone find the key. */
const KEY_DIGITS = 5;

/** `variables` is an environment with every setting applied. */
function destinationIn(variables: Environment, client: Client): Destination {
  const plainValue = (name: string): string => plainAddress(variables[name]);
  const digest = (names: string[], read = plainValue): string =>
    fingerprint(names.map((name) => `${name}=${read(name)}`).join());
  const routingValue = (name: string): string =>
    isSecret(name) ? fingerprint(accountOf(plainValue(name))).slice(-KEY_DIGITS) : plainValue(name);
  const [routing, credentials] = [routingIn(variables, client), credentialsIn(variables, client)];
  return {
    login: variables[LOGIN_VARIABLE[client]] || undefined,
    variables: routing,
    provider: digest(routing, routingValue),
    key: credentials.length > 0 ? digest(credentials).slice(-KEY_DIGITS) : undefined,
  };
}

export const destinationOf = (env: Environment, client: Client): Destination =>
  destinationIn(client === "claude" ? sessionEnvironment(env) : env, client);

export const isDirect = ({ variables, provider }: Destination): boolean =>
  variables.length === 0 && provider !== UNKNOWN;

/** Whether Claude Code takes credentials out of the environment of its hooks. */
export const hidesKeys = (env: Environment): boolean =>
  /^(?:1|true)$/i.test(env.CLAUDE_CODE_SUBPROCESS_ENV_SCRUB ?? "");

/** `env` is the environment that the session has, or is started with. */
export function routeOf(env: Environment, projectFolder?: string): Route {
  const project = projectFolder ? projectSettings(projectFolder) : undefined;
  const isHome = projectFolder === env.HOME;
  const variables = { ...sessionEnvironment(env), ...(!env.CLAUDECODE && !isHome && project?.env) };
  const claude = { ...destinationIn(variables, "claude"), login: env.CLAUDE_CONFIG_DIR || undefined };
  // Without this mark, a worker that lacks the gateway's key would send the saved login there in its place.
  const isKeyHidden = (!isHome && project?.apiKeyHelper) || hidesKeys(variables);
  if (isKeyHidden && variables.ANTHROPIC_BASE_URL && !isDirect(claude)) claude.key ??= UNKNOWN;
  return { claude, codex: destinationIn(env, "codex") };
}

const ROUTING_IN_0_2 = [
  "ANTHROPIC_BASE_URL",
  ...["BEDROCK", "VERTEX", "FOUNDRY"].map((name) => `CLAUDE_CODE_USE_${name}`),
];

/**
 * The result is true when `env` has the route that 0.2.0 wrote into a job: Claude's fingerprint and, after a slash,
 * OpenAI's.
 */
export function hasEarlierRoute(env: Environment, route: string, client: Client): boolean {
  const [claude, codex] = route.split("/");
  if (client === "codex") return codex === (env.OPENAI_BASE_URL ? fingerprint(env.OPENAI_BASE_URL) : undefined);
  const variables = sessionEnvironment(env);
  return (
    claude ===
    fingerprint(ROUTING_IN_0_2.flatMap((name) => (variables[name] ? `${name}=${variables[name]}` : [])).join())
  );
}
