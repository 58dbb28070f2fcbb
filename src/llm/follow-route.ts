import { join, resolve } from "node:path";
import type { Context } from "../config/context.js";
import { type Environment, type Folders, shortenPath } from "../config/folders.js";
import { MementoError } from "../core/errors.js";
import { realPath } from "../core/files.js";
import type { Client, Destination, Route } from "../queue/route-marks.js";
import { chooseBackend } from "./backend.js";
import { loginSettings } from "./claude-settings.js";
import { describePayer } from "./payer.js";
import { destinationOf, isDirect, LOGIN_VARIABLE, UNKNOWN } from "./route.js";
import { withoutCloudAccounts, withoutRouting } from "./route-variables.js";
import { forSession } from "./vendors.js";

/** The back end takes this client's route. The result is undefined where the settings fix the destination. */
export function clientOf(context: Context): Client | undefined {
  const { name } = chooseBackend(context);
  if (name === "offline" || (name === "anthropic-api" && context.settings.llm_api_base)) return undefined;
  return name === "codex" ? "codex" : "claude";
}

/**
 * The words of several sessions may share a call only if the results for their routes are equal.
 */
export function callOn(context: Context, route: Route): { backend: string; destination?: Destination } {
  const own = forSession(context, route);
  const client = clientOf(own);
  return { backend: chooseBackend(own).name, destination: client && route[client] };
}

export function isOwnLogin({ env, folders }: Context, client: Client, login: string | undefined): boolean {
  const folderOf = (value?: string): string => realPath(value ? resolve(value) : join(folders.home, `.${client}`));
  return folderOf(login) === folderOf(env[LOGIN_VARIABLE[client]]);
}

/**
 * The result is the value of `CLAUDE_CONFIG_DIR` for a config folder. Claude Code keeps the usual folder's login
 * elsewhere when the variable is set.
 */
export const loginIn = ({ home }: Folders, folder: string): string | undefined =>
  realPath(folder) === realPath(join(home, ".claude")) ? undefined : folder;

/** Another login gets nothing that this one's settings put into the environment, such as a proxy or a telemetry collector. */
function environmentAs(context: Context, client: Client, login: string | undefined): Environment {
  const isOther = client === "claude" && !isOwnLogin(context, client, login);
  const foreign = isOther ? [...Object.keys(loginSettings(context.env).env), "CLAUDE_CODE_OAUTH_TOKEN"] : [];
  const kept = Object.entries(context.env).filter(([name]) => name === "PATH" || !foreign.includes(name));
  return { ...Object.fromEntries(kept), [LOGIN_VARIABLE[client]]: login };
}

/** In a bare environment, only a login's own settings say where its calls go. */
export function bareEnvironment(context: Context, client: Client, login: string | undefined): Environment {
  return { ...withoutRouting(environmentAs(context, client, login), client), CLAUDECODE: undefined };
}

/** This process can offer these environments to a session of `login`. The likeliest comes first. */
export function environmentsFor(context: Context, client: Client, login: string | undefined): Environment[] {
  const bare = bareEnvironment(context, client, login);
  const both = [environmentAs(context, client, login), bare];
  return [...(isOwnLogin(context, client, login) ? both : both.reverse()), withoutCloudAccounts(bare)];
}

function waitFor({ folders }: Context, client: Client, { login, variables, provider, key }: Destination): MementoError {
  const reroute = "`memento work --reroute` sends it through your shell's login and provider";
  if (provider === UNKNOWN)
    return new MementoError(
      "other-route",
      "It is not known which login or provider its session used",
      `In a shell that has the right ones, ${reroute}.`,
    );
  const used = [
    ...(login ? [`the login in ${shortenPath(login, folders.home)}`] : []),
    ...variables,
    ...(key ? [variables.length > 0 ? "its key" : `a key for ${client}`] : []),
  ];
  return new MementoError(
    "other-route",
    `It waits for what its session used: ${used.join(", ") || "no gateway or provider"}`,
    `Start such a session, or run \`memento work\` in a shell that has the same; ${reroute} instead.`,
  );
}

async function hasLogin(context: Context): Promise<boolean> {
  return !(await describePayer(context)).mend;
}

/**
 * In the returned context, a call goes where the session's calls went. `other-route` is thrown if there is no such
 * context here. A person who runs a command may bring another key for the same address, since keys expire; a worker may
 * not.
 */
export async function followRoute(base: Context, route: Route, isByHand: boolean): Promise<Context> {
  const context = forSession(base, route);
  const client = clientOf(context);
  if (!client) return context;
  const wanted = route[client];
  const prefersKey = context.settings.use_inherited_api_key || chooseBackend(context).name === "anthropic-api";
  const mayBringKey =
    isOwnLogin(context, client, wanted.login) && (isByHand || (prefersKey && isDirect(wanted) && !wanted.key));
  for (const env of environmentsFor(context, client, wanted.login)) {
    const { provider, key } = destinationOf(env, client);
    if (provider !== wanted.provider) continue;
    const routed = { ...context, env };
    if (key === wanted.key || (key && mayBringKey)) return routed;
    // The key would have been withheld in favour of the saved login anyway.
    if (!key && isDirect(wanted) && !prefersKey && (await hasLogin(routed))) return routed;
  }
  throw waitFor(context, client, wanted);
}
