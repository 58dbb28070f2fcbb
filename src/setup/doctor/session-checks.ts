import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Context, loadContext } from "../../config/context.js";
import { type Environment, shortenPath } from "../../config/folders.js";
import { readInstallRecord } from "../../config/install-record.js";
import { whyOff } from "../../config/off-switches.js";
import { loginSettings, sessionEnvironment } from "../../llm/claude-settings.js";
import { bareEnvironment, clientOf, isOwnLogin, loginIn } from "../../llm/follow-route.js";
import { hidesKeys, isDirect, routeOf, UNKNOWN } from "../../llm/route.js";
import { credentialsIn, isSecret, routingIn } from "../../llm/route-variables.js";
import type { Check, Finding } from "./finding.js";
import { checkVault } from "./vault-checks.js";

/* A hook does not run in this shell: Claude Code adds the `env` block of its settings, and may take keys away. */

/** Whether a worker would lack the key of the gateway or cloud. It can read one from the login's settings. */
function isKeyHidden(env: Environment): boolean {
  const session = sessionEnvironment(env);
  if (!hidesKeys(session) || isDirect(routeOf(env).claude)) return false;
  const keys = [...credentialsIn(session, "claude"), ...routingIn(session, "claude").filter(isSecret)];
  return routeOf(env).claude.key === UNKNOWN || keys.some((name) => !loginSettings(env).env[name]);
}

async function findingsFor(context: Context, env: Environment): Promise<Finding[]> {
  const session = await loadContext(sessionEnvironment(env));
  const file = shortenPath(join(session.folders.claude, "settings.json"), context.folders.home);
  const findings: Finding[] = [];
  if (whyOff({ ...session, env: loginSettings(env).env }) === "disabled")
    findings.push({
      level: "note",
      detail: `capture is disabled by MEMENTO_DISABLE in ${file}`,
      mend: "Remove it from the `env` block there.",
    });
  if (clientOf(session) === "claude" && isKeyHidden(env))
    findings.push({
      level: "problem",
      detail: "CLAUDE_CODE_SUBPROCESS_ENV_SCRUB hides the key of your gateway or cloud from hooks",
      mend: `Put the key in the \`env\` block of ${file}, or unset that variable.`,
    });
  if (session.ownVault !== context.ownVault)
    for (const finding of await checkVault(session))
      if (finding.level === "problem") findings.push({ ...finding, detail: `by ${file}, ${finding.detail}` });
  return findings;
}

export const checkSessions: Check = async (context) => {
  const others = (readInstallRecord(context.folders)?.claudeFolders ?? [])
    .filter((folder) => existsSync(folder) && !isOwnLogin(context, "claude", folder))
    .map((folder) => bareEnvironment(context, "claude", loginIn(context.folders, folder)));
  return (await Promise.all([context.env, ...others].map((env) => findingsFor(context, env)))).flat();
};
