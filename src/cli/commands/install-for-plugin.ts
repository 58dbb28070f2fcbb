import { type Context, loadContext } from "../../config/context.js";
import { shortenPath } from "../../config/folders.js";
import { launcherPath, readInstallRecord } from "../../config/install-record.js";
import { VERSION } from "../../core/package.js";
import { projectSettings } from "../../llm/claude-settings.js";
import { refreshForHooks } from "../../notes/edit.js";
import { adoptEarlySessions } from "../../setup/early-sessions.js";
import { planInstall } from "../../setup/install.js";
import { carryOut } from "../../setup/plan.js";
import { leaveWelcome } from "../../setup/plugin.js";
import { upgradeRemarks } from "../../setup/upgrade-remarks.js";
import type { Invocation } from "../command.js";

/** The command is given by its path, since the person's shell may not find it by name, or may find another. */
function welcome({ folders, vault }: Context): string[] {
  const short = (path: string): string => shortenPath(path, folders.home);
  const command = short(readInstallRecord(folders)?.link ?? launcherPath(folders));
  return [
    `Memento is ready, and keeps your notes in ${short(vault)}.`,
    `To import past sessions or choose its options, run this in a terminal: ${command} install`,
  ];
}

/** The plugin runs this in the background, in the environment of whichever session came first. */
export default async function installForPlugin({ context: { env, folders } }: Invocation<object>): Promise<void> {
  const project = env.CLAUDE_PROJECT_DIR;
  // One project's vault must not become everyone's.
  const isProjects = project && project !== folders.home && projectSettings(project).env.MEMENTO_VAULT_PATH;
  const context = await loadContext(isProjects ? { ...env, MEMENTO_VAULT_PATH: undefined } : env);
  const earlier = readInstallRecord(folders);
  const plan = await planInstall(context, { isForPlugin: true });
  await carryOut(plan);
  if (!earlier) leaveWelcome(folders, [...welcome(context), ...plan.remarks]);
  else if (earlier.version !== VERSION)
    leaveWelcome(folders, [`Memento is updated to ${VERSION}.`, ...upgradeRemarks(context, earlier)]);
  adoptEarlySessions(context);
  await refreshForHooks(context);
}
