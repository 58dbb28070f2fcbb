import type { Environment } from "../config/folders.js";
import { fingerprint } from "../core/fingerprint.js";

const ROUTING = ["ANTHROPIC_BASE_URL", "CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"];

/** The variables that are set and send model calls elsewhere than to Anthropic. */
export const routingIn = (env: Environment): string[] => ROUTING.filter((name) => env[name]);

export const routeOf = (env: Environment): string =>
  fingerprint(
    routingIn(env)
      .map((name) => `${name}=${env[name]}`)
      .join(),
  );
