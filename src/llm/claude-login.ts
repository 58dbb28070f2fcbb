import type { Context } from "../config/context.js";
import type { Environment } from "../config/folders.js";
import { parseJsonObject } from "../core/files.js";
import { redact } from "../core/redact/redact.js";
import { cut, oneLine } from "../core/text.js";
import { runInGroup } from "../processes/process-group.js";
import { claudeEnvironment } from "./claude-isolation.js";
import { KEYS, routingIn } from "./route-variables.js";

const STATUS_TIMEOUT_MS = 20_000;

export interface ClaudeLogin {
  env: Environment;
  /** This is undefined when `claude` did not say. */
  loggedIn?: boolean;
  payer: string;
  /** This says what to do if `claude` could make no call. */
  mend?: string;
}

async function askStatus({ folders }: Context, path: string, env: Environment): Promise<ClaudeLogin> {
  const { stdout, stderr, exitCode, timedOut, summary } = await runInGroup(folders, [path, "auth", "status"], {
    env,
    timeoutMs: STATUS_TIMEOUT_MS,
    isQuery: true,
  });
  const status = parseJsonObject(stdout);
  const loggedIn = typeof status?.loggedIn === "boolean" ? status.loggedIn : exitCode === 1 ? false : undefined;
  if (!status) {
    const said = timedOut
      ? "no answer"
      : cut(oneLine(redact(stderr.trim() || stdout.trim() || summary || "nothing")), 120);
    const mend = "Check that `claude auth status` works, and run `claude update` if it does not.";
    return { env, loggedIn, payer: `whoever claude is logged in as, which it does not say (${said})`, mend };
  }
  if (loggedIn === false)
    return { env, loggedIn, payer: "nobody: claude is not logged in", mend: "Start claude and use /login." };
  const method = typeof status.authMethod === "string" ? ` (${status.authMethod})` : "";
  return { env, loggedIn, payer: `claude's own login${method}` };
}

/**
 * The result gives the environment to run `claude` in, and who pays. `claude` prefers an inherited key to its login,
 * and that key is often a project's, so it gets the key only when it says that it has no login. A gateway always gets
 * its key: without it, `claude` would send the login there.
 */
export async function resolveLogin(context: Context, path: string, { alwaysAsk = false } = {}): Promise<ClaudeLogin> {
  const env = claudeEnvironment(context.env);
  const inherited = KEYS.claude.find((name) => env[name]);
  const withKey = (why: string): ClaudeLogin => ({ env, loggedIn: true, payer: `the inherited ${inherited} (${why})` });
  if (inherited && routingIn(env, "claude").length > 0) return withKey("the gateway's key");
  if (inherited && context.settings.use_inherited_api_key) return withKey("set by use_inherited_api_key");
  if (!inherited && !alwaysAsk) return { env, payer: "claude's own login" };
  const { ANTHROPIC_API_KEY: _key, ANTHROPIC_AUTH_TOKEN: _token, ...withoutKeys } = env;
  const own = await askStatus(context, path, withoutKeys);
  return inherited && own.loggedIn === false ? withKey("claude has no login of its own") : own;
}
