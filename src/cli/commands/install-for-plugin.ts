import { loadContext } from "../../config/context.js";
import { projectSettings } from "../../llm/claude-settings.js";
import { refreshForHooks } from "../../notes/edit.js";
import { adoptEarlySessions } from "../../setup/early-sessions.js";
import { planInstall } from "../../setup/install.js";
import { carryOut } from "../../setup/plan.js";
import type { Invocation } from "../command.js";

/** The plugin runs this in the background, in the environment of whichever session came first. */
export default async function installForPlugin({ context: { env, folders } }: Invocation<object>): Promise<void> {
  const project = env.CLAUDE_PROJECT_DIR;
  // One project's vault must not become everyone's.
  const isProjects = project && project !== folders.home && projectSettings(project).env.MEMENTO_VAULT_PATH;
  const context = await loadContext(isProjects ? { ...env, MEMENTO_VAULT_PATH: undefined } : env);
  await carryOut(await planInstall(context, { isForPlugin: true }));
  adoptEarlySessions(context);
  await refreshForHooks(context);
}
