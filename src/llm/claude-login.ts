import type { Context } from "../config/context.js";
import type { Environment } from "../config/folders.js";
import { parseJsonObject } from "../core/files.js";
import { isolatedEnvironment } from "./isolated-environment.js";
import { runInGroup } from "./process-group.js";

const STATUS_TIMEOUT_MS = 20_000;

export interface ClaudeLogin {
  env: Environment;
  /** Undefined when `claude` did not say. */
  loggedIn?: boolean;
  payer: string;
}

function claudeEnvironment(env: Environment): Environment {
  return {
    ...isolatedEnvironment(env),
    // Otherwise an `@path` in the conversation makes it read that file and send it, unredacted.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
    CLAUDE_CODE_MAX_RETRIES: "1",
  };
}

async function askStatus({ folders }: Context, path: string, env: Environment): Promise<ClaudeLogin> {
  const { stdout, exitCode } = await runInGroup(folders, [path, "auth", "status"], {
    env,
    timeoutMs: STATUS_TIMEOUT_MS,
  });
  const status = parseJsonObject(stdout);
  const loggedIn = typeof status?.loggedIn === "boolean" ? status.loggedIn : exitCode === 1 ? false : undefined;
  const method = typeof status?.authMethod === "string" ? ` (${status.authMethod})` : "";
  return {
    env,
    loggedIn,
    payer: loggedIn === false ? "nobody: claude is not logged in" : `claude's own login${method}`,
  };
}

/**
 * The environment to run `claude` in, and who pays for it. `claude` prefers an inherited key to its login, and that
 * key is often a project's, so it gets the key only when it says that it has no login.
 */
export async function resolveLogin(context: Context, path: string, { alwaysAsk = false } = {}): Promise<ClaudeLogin> {
  const env = claudeEnvironment(context.env);
  const { ANTHROPIC_API_KEY: key, ANTHROPIC_AUTH_TOKEN: token, ...withoutKeys } = env;
  const inherited = (token && "ANTHROPIC_AUTH_TOKEN") || (key && "ANTHROPIC_API_KEY");
  const withKey = (why: string): ClaudeLogin => ({ env, loggedIn: true, payer: `the inherited ${inherited} (${why})` });
  if (inherited && context.settings.use_inherited_api_key) return withKey("set by use_inherited_api_key");
  if (!inherited && !alwaysAsk) return { env, payer: "claude's own login" };
  const own = await askStatus(context, path, withoutKeys);
  return inherited && own.loggedIn === false ? withKey("claude has no login of its own") : own;
}
