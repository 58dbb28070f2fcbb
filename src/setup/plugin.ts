import { join, resolve } from "node:path";
import type { Context } from "../config/context.js";
import type { Folders } from "../config/folders.js";
import { readInstallRecord } from "../config/install-record.js";
import { isInside, isObject, listFolder, readRecord, realPath, removeFile } from "../core/files.js";
import { packagePath } from "../core/package.js";
import { loginSettings, projectSettings } from "../llm/claude-settings.js";
import { ClaudeSettings } from "./claude-settings.js";
import { isOurs } from "./registration.js";

/* The plugin brings its own hooks, skills and MCP server, and installs only the program and the vault (plugin/). */

export const PLUGIN_ID = "memento@memento";
export const PLUGIN_SERVER = "plugin_memento_memento";

const FAILURE_FORMAT = 1;

/** A project's settings outrank the user's. */
export function isPluginEnabled({ env }: Context): boolean {
  const switches = [projectSettings(resolve(env.CLAUDE_PROJECT_DIR ?? "")), loginSettings(env)].map(
    ({ enabledPlugins }) => (isObject(enabledPlugins) ? enabledPlugins[PLUGIN_ID] : undefined),
  );
  return switches.find((value) => value !== undefined) === true;
}

/** Hooks of ours in the settings take precedence over the plugin's. */
export const isServedByPlugin = (context: Context): boolean =>
  isPluginEnabled(context) && !new ClaudeSettings(context.folders.claude).hooks().some(isOurs);

/** The result is true if this login has no hooks but the plugin's, even if the plugin has been removed since. */
export const reliesOnPlugin = ({ folders }: Context): boolean =>
  readInstallRecord(folders)?.pluginFolders?.includes(folders.claude) === true;

/** The result is false for a checkout's or a package's command, which a person runs to install without the plugin. */
export const isInstalledCopy = (folders: Folders): boolean =>
  isInside(realPath(join(folders.data, "versions")), realPath(packagePath()));

/** `plugin/set-up.js` records why it could not build or install, and does not try again while that record is there. */
function failureFiles({ cache }: Folders): string[] {
  const folder = join(cache, "plugin");
  return listFolder(folder).flatMap((name) => (name.endsWith(".failed") ? join(folder, name) : []));
}

export function clearPluginFailures(folders: Folders): void {
  for (const file of failureFiles(folders)) removeFile(file);
}

export function pluginFailure(context: Context): { problem: string; mend: string } | undefined {
  const [file] = failureFiles(context.folders);
  return file && isPluginEnabled(context) ? readRecord(file, FAILURE_FORMAT) : undefined;
}

export function pluginStatus(context: Context) {
  const failure = pluginFailure(context);
  const [isEnabled, isRelied] = [isPluginEnabled(context), reliesOnPlugin(context)];
  const enabled = isRelied ? "on" : "on, and leaves the work to the hooks in settings.json";
  return {
    plugin: isEnabled ? enabled : isRelied ? "removed or disabled, so nothing is captured or recalled" : null,
    plugin_problem: failure ? `${failure.problem} ${failure.mend}` : null,
  };
}
