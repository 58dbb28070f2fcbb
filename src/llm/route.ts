import type { Environment } from "../config/folders.js";
import { fingerprint } from "../core/fingerprint.js";

const ROUTING = ["ANTHROPIC_BASE_URL", "CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"];

/** The variables that are set and send model calls elsewhere than to Anthropic. */
export const routingIn = (env: Environment): string[] => ROUTING.filter((name) => env[name]);

/** Names where a session's model calls go: Claude's route and, after a slash, OpenAI's if it has one. */
export function routeOf(env: Environment): string {
  const claude = routingIn(env).map((name) => `${name}=${env[name]}`);
  return fingerprint(claude.join()) + (env.OPENAI_BASE_URL ? `/${fingerprint(env.OPENAI_BASE_URL)}` : "");
}

export function isSameRoute(a: string, b: string, backend: string): boolean {
  const part = backend === "codex" ? 1 : 0;
  return a.split("/")[part] === b.split("/")[part];
}
