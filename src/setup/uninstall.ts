import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Adapter } from "../coding-agents/adapter.js";
import { OTHER_AGENTS } from "../coding-agents/adapters.js";
import type { Context } from "../config/context.js";
import { shortenPath } from "../config/folders.js";
import {
  createdIn,
  type InstallRecord,
  installRecordPath,
  launcherPath,
  readInstallRecord,
  writeInstallRecord,
} from "../config/install-record.js";
import { isInside, listFolder, realPath, removeFile } from "../core/files.js";
import { serversFile } from "../llm/claude-settings.js";
import { listChanges } from "../vault/uncommitted.js";
import { installedAgents, planLeavingAgents } from "./agents/plan-agents.js";
import { ClaudeSettings } from "./claude-settings.js";
import { readServers, removeServer } from "./mcp-servers.js";
import { belongsToLogin, isAsWritten, isLinkTo, removeEmptyFolders, removeOwnedFile } from "./owned-files.js";
import type { Plan } from "./plan.js";
import { isPluginEnabled, PLUGIN_ID } from "./plugin.js";
import { removeProgram } from "./program-copy.js";
import { isOurs } from "./registration.js";

/** The state folder holds only these after an install alone. Anything more is a record of the user's sessions. */
const LEFT_BY_INSTALL = ["vaults", "model", "model-processes"];

/** The plan takes the hooks, the MCP server and the files that pass `isChosen` out of these Claude Code folders. */
function planLogins(
  context: Context,
  record: InstallRecord | undefined,
  claudeFolders: string[],
  isChosen: (path: string) => boolean,
): Plan {
  const plan: Plan = { steps: [], remarks: [] };
  const short = (path: string): string => shortenPath(path, context.folders.home);
  const step = (description: string, run: () => void): void => void plan.steps.push({ description, run });

  // Two logins can link to one file, which can be saved only once.
  const files = new Set<string>();
  for (const folder of claudeFolders) {
    const settings = new ClaudeSettings(folder);
    const created = createdIn(record, folder);
    if (files.has(realPath(settings.path))) continue;
    const [hooks, rules] = [settings.remove(isOurs), settings.disallow(created)];
    if (hooks.length + rules.length === 0) continue;
    const what = rules.length > 0 ? "hooks and permissions" : "hooks";
    files.add(realPath(settings.path));
    settings.prune(created);
    if (settings.isReadOnly)
      plan.remarks.push(`${short(settings.path)} is read-only. Remove Memento's ${what} yourself.`);
    else
      step(`Remove our ${what} from ${short(settings.path)}`, () =>
        settings.save({ removeIfEmpty: created.includes("file") }),
      );
  }
  for (const file of new Set([...Object.keys(record?.serverFiles ?? {}).filter(isChosen), serversFile(context)])) {
    const servers = readServers(file);
    if (!servers?.isOurs) continue;
    if (servers.isReadOnly) plan.remarks.push(`${short(file)} is read-only. Remove the server memento yourself.`);
    else step(`Remove the MCP server from ${short(file)}`, () => removeServer(file, record?.serverFiles?.[file]));
  }
  if (!record) return plan;
  for (const path of Object.keys(record.files).filter(isChosen)) {
    if (isAsWritten(record, path)) step(`Remove ${short(path)}`, () => removeOwnedFile(record, path));
    else if (existsSync(path)) plan.remarks.push(`${short(path)} has your edits, and stays.`);
  }
  return plan;
}

/** The plugin goes on working, and would build the program again if that were removed. */
function leaveToPlugin({ folders }: Context, record: InstallRecord, plan: Plan, logins: string[]): Plan {
  const claudeFolders = [...record.claudeFolders.filter((folder) => !logins.includes(folder)), folders.claude];
  const pluginFolders = [...new Set([...(record.pluginFolders ?? []), folders.claude])];
  // The rules for our tools go with the hooks, and the plugin's next update must not bring them back.
  const choices = claudeFolders.length > 1 ? {} : { recall: "command" as const, allowsTools: undefined };
  if (plan.steps.length > 0)
    plan.steps.push({
      description: "Leave the program to the plugin",
      run: () => writeInstallRecord(folders, { ...record, claudeFolders, pluginFolders, ...choices }),
    });
  plan.remarks.push(
    `The plugin still runs Memento. To remove that too, run \`claude plugin uninstall ${PLUGIN_ID}\`, and then this again.`,
  );
  return plan;
}

/** Memento leaves the current login, and the program stays for the others. */
export function planLeavingLogin(context: Context): Plan {
  const { folders } = context;
  const record = readInstallRecord(folders);
  const plan = planLogins(context, record, [folders.claude], (path) => belongsToLogin(folders.claude, path));
  if (!record?.claudeFolders.includes(folders.claude)) return plan;
  if (isPluginEnabled(context)) return leaveToPlugin(context, record, plan, [folders.claude]);
  plan.steps.push({
    description: `Forget the login in ${shortenPath(folders.claude, folders.home)}`,
    run() {
      removeEmptyFolders(record.folders.filter((path) => belongsToLogin(folders.claude, path)));
      const claudeFolders = record.claudeFolders.filter((folder) => folder !== folders.claude);
      writeInstallRecord(folders, { ...record, claudeFolders });
    },
  });
  plan.remarks.push("The program and your vault stay. `memento uninstall` removes the program too.");
  return plan;
}

/** Memento leaves these agents, and stays in the others. */
export function planUninstallFrom(context: Context, adapters: Adapter[]): Plan {
  const { folders } = context;
  const leaving = installedAgents(readInstallRecord(folders)).filter(({ adapter }) => adapters.includes(adapter));
  const plan = planLeavingAgents(context, leaving);
  for (const { adapter, entry } of leaving) {
    plan.steps.push({
      description: `Forget ${adapter.title} in ${shortenPath(entry.folder, folders.home)}`,
      run() {
        const record = readInstallRecord(folders);
        if (!record) return;
        removeEmptyFolders(record.folders.filter((path) => path === entry.folder));
        const agents = record.agents?.filter(({ name, folder }) => name !== entry.name || folder !== entry.folder);
        writeInstallRecord(folders, { ...record, agents });
      },
    });
  }
  return plan;
}

export function planUninstall(context: Context): Plan {
  const { folders } = context;
  const record = readInstallRecord(folders);
  const vault = record?.vault ?? context.vault;
  const logins = [...(record?.claudeFolders ?? []), folders.claude];
  const hasPlugin = isPluginEnabled(context);
  const plan = planLogins(context, record, logins, (path) => !hasPlugin || path !== folders.settingsFile);
  if (!record) return plan;
  const agents = planUninstallFrom(context, OTHER_AGENTS);
  plan.steps.push(...agents.steps);
  plan.remarks.push(...agents.remarks);
  if (hasPlugin) return leaveToPlugin(context, { ...record, agents: undefined }, plan, logins);
  const short = (path: string): string => shortenPath(path, folders.home);
  const step = (description: string, run: () => void): void => void plan.steps.push({ description, run });

  const { link } = record;
  if (link && isLinkTo(link, launcherPath(folders))) step(`Remove ${short(link)}`, () => removeFile(link));

  const hasHistory =
    listFolder(folders.state).some((name) => !LEFT_BY_INSTALL.includes(name)) ||
    listChanges({ ...context, vault }).length > 0;
  const disposable = [folders.cache, ...(hasHistory ? [] : LEFT_BY_INSTALL.map((name) => join(folders.state, name)))];
  step(`Remove the program in ${short(folders.data)}, and its cache`, () => {
    removeProgram(folders);
    for (const folder of disposable) if (!isInside(folder, vault)) rmSync(folder, { recursive: true, force: true });
    removeFile(installRecordPath(folders));
    removeEmptyFolders([...record.folders, folders.data, folders.state]);
  });
  plan.remarks.push(`Your vault stays in ${short(vault)}.`);
  if (isAsWritten(record, folders.settingsFile) && vault !== join(folders.home, "memento"))
    plan.remarks.push("To use it again, install with MEMENTO_VAULT_PATH set to it.");
  if (hasHistory)
    plan.remarks.push(
      `The queue, the record of what was captured and the archived conversations stay in ${short(folders.state)}, for a later install.`,
    );
  return plan;
}
