import { join, resolve } from "node:path";
import type { Context } from "../config/context.js";
import type { Folders } from "../config/folders.js";
import { type InstallRecord, readInstallRecord } from "../config/install-record.js";
import {
  isInside,
  isObject,
  listFolder,
  makePrivateFolder,
  parseJsonObject,
  readRecord,
  readText,
  realPath,
  removeFile,
  replaceFile,
} from "../core/files.js";
import { packagePath } from "../core/package.js";
import { loginSettings, projectSettings } from "../llm/claude-settings.js";
import { ClaudeSettings } from "./claude-settings.js";
import type { Hook } from "./hooks-file.js";
import { replacesPlugin, warmHooksForPlugin } from "./registration.js";

/* The plugin brings its own hooks, skills and MCP server, and installs only the program and the vault (plugin/). */

export const PLUGIN_ID = "memento@memento";
export const PLUGIN_SERVER = "plugin_memento_memento";

const FAILURE_FORMAT = 1;

const entryIn = (plugins: unknown): unknown => (isObject(plugins) ? plugins[PLUGIN_ID] : undefined);

export const isPluginOnForLogin = ({ env }: Context): boolean => entryIn(loginSettings(env).enabledPlugins) === true;

/** A project's settings outrank the user's. */
export function isPluginEnabled(context: Context): boolean {
  const { enabledPlugins } = projectSettings(resolve(context.env.CLAUDE_PROJECT_DIR ?? ""));
  return (entryIn(enabledPlugins) ?? isPluginOnForLogin(context)) === true;
}

/** An installed plugin may be disabled, or enabled in other projects only. */
export function isPluginInstalled({ folders }: Context): boolean {
  const list = parseJsonObject(readText(join(folders.claude, "plugins", "installed_plugins.json")) ?? "");
  return entryIn(list?.plugins) !== undefined;
}

/** Hooks of ours in the settings take precedence over the plugin's. */
export const isServedByPlugin = (context: Context): boolean =>
  isPluginEnabled(context) && !new ClaudeSettings(context.folders.claude).hooks().some(replacesPlugin);

export const WARM_HOOK_REMARK =
  "Prompts now go to the plugin's server, by one hook in settings.json. If you remove the plugin, run `memento uninstall` too, or that hook shows an error.";

/** In a project where the plugin is off, the warm hook would show an error. */
export const hooksBesidePlugin = (context: Context, recall: InstallRecord["recall"] | undefined): Hook[] =>
  recall === "warm" && isPluginOnForLogin(context) ? warmHooksForPlugin(context.folders) : [];

/** The result is true if this login has no hooks but the plugin's, even if the plugin has been removed since. */
export const reliesOnPlugin = ({ folders }: Context): boolean =>
  readInstallRecord(folders)?.pluginFolders?.includes(folders.claude) === true;

/** The result is false for a checkout's or a package's command, which a person runs to install without the plugin. */
export const isInstalledCopy = (folders: Folders): boolean =>
  isInside(realPath(join(folders.data, "versions")), realPath(packagePath()));

const workFolder = ({ cache }: Folders): string => join(cache, "plugin");
const welcomeFile = (folders: Folders): string => join(workFolder(folders), "welcome.json");

/** `plugin/run.sh` prints this file as a hook's answer, once. */
export function leaveWelcome(folders: Folders, lines: string[]): void {
  makePrivateFolder(workFolder(folders));
  replaceFile(welcomeFile(folders), JSON.stringify({ systemMessage: lines.join("\n") }), { mode: 0o600 });
}

/** `plugin/set-up.js` records why it could not build or install. */
function failureFiles(folders: Folders): string[] {
  const folder = workFolder(folders);
  return listFolder(folder).flatMap((name) => (name.endsWith(".failed") ? join(folder, name) : []));
}

export function clearPluginNotices(folders: Folders): void {
  for (const file of [...failureFiles(folders), welcomeFile(folders)]) removeFile(file);
}

export function pluginFailure(context: Context): { problem: string; mend: string } | undefined {
  const [file] = failureFiles(context.folders);
  return file && isPluginEnabled(context) ? readRecord(file, FAILURE_FORMAT) : undefined;
}

export function pluginStatus(context: Context) {
  const failure = pluginFailure(context);
  const [isEnabled, isRelied] = [isPluginEnabled(context), reliesOnPlugin(context)];
  const enabled = isRelied ? "on" : "on, and leaves the work to the hooks in settings.json";
  const off = isPluginInstalled(context)
    ? "not enabled here, so nothing is captured or recalled in this folder"
    : "removed, so nothing is captured or recalled";
  return {
    plugin: isEnabled ? enabled : isRelied ? off : null,
    plugin_problem: failure ? `${failure.problem} ${failure.mend}` : null,
  };
}
