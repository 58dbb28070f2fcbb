import type { Environment } from "../config/folders.js";
import { loginSettings, sessionEnvironment } from "./claude-settings.js";
import { isolatedEnvironment } from "./isolated-environment.js";
import { credentialsIn, routingIn } from "./route-variables.js";

const NO_TOOLS_OR_TRANSCRIPT = ["-p", "--tools", "", "--no-session-persistence", "--output-format", "json"];
/** With the switches below, these do what `--safe-mode` does from Claude Code 2.1.169. */
const WITHOUT_SAFE_MODE = ["--strict-mcp-config", "--disable-slash-commands"];

const SWITCHES = {
  // Otherwise an `@path` in the conversation makes it read that file and send it, unredacted.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1",
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
  CLAUDE_CODE_MAX_RETRIES: "1",
};
/** This is Claude Code's own default for Sonnet, and as a variable it wins over `effortLevel`. */
const EFFORT = "medium";
/** These settings fetch a credential or name a provider's models. */
const CONNECTION_SETTING = /^(?:apiKeyHelper|aws|gcp|forceLogin|model)/;

/** A budget of 0 is kept, since some gateways refuse thinking. */
const thinkingBudget = (env: Environment): string | undefined => (env.MAX_THINKING_TOKENS === "0" ? "0" : undefined);

export function claudeEnvironment(inherited: Environment): Environment {
  const {
    CLAUDE_CODE_EFFORT_LEVEL: _level,
    CLAUDE_EFFORT: _effort,
    ...env
  } = isolatedEnvironment(sessionEnvironment(inherited));
  return {
    ...env,
    ...SWITCHES,
    MAX_THINKING_TOKENS: thinkingBudget(env),
    CLAUDE_CONFIG_DIR: inherited.CLAUDE_CONFIG_DIR,
  };
}

/**
 * With these flags, a run in `env` has no hooks, MCP servers, CLAUDE.md, tools or saved transcript, and none of the
 * user's preferences for answers. The switches are repeated as settings, since the user's settings win over the
 * environment.
 */
export function isolationFlags(env: Environment, hasSafeMode: boolean): string[] {
  const user = loginSettings(env);
  const connection = [user.env, env].flatMap((some) => [
    ...routingIn(some, "claude"),
    ...credentialsIn(some, "claude"),
  ]);
  // A project's settings gave the session another address or key, which the user's would replace. Naming it in our own
  // would show it on the command line, so the user's are left out, but for what they say about connecting.
  const isOverruled = connection.some(
    (name) => name in user.env && env[name] !== undefined && env[name] !== user.env[name],
  );
  const settings = {
    ...Object.fromEntries(Object.entries(user).filter(([name]) => isOverruled && CONNECTION_SETTING.test(name))),
    disableAllHooks: true,
    language: "",
    outputStyle: "default",
    env: { ...SWITCHES, CLAUDE_CODE_EFFORT_LEVEL: EFFORT, MAX_THINKING_TOKENS: thinkingBudget(env) ?? "" },
  };
  return [
    ...(hasSafeMode ? ["--safe-mode"] : WITHOUT_SAFE_MODE),
    ...NO_TOOLS_OR_TRANSCRIPT,
    ...(isOverruled ? ["--setting-sources", ""] : []),
    ...["--settings", JSON.stringify(settings)],
  ];
}
