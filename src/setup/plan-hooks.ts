import { lstatSync } from "node:fs";
import { dirname } from "node:path";
import { createdIn } from "../config/install-record.js";
import type { ClaudeSettings } from "./claude-settings.js";
import { asSettings, type Hook } from "./hooks-file.js";
import type { Planner } from "./plan.js";
import { hooksBesidePlugin, WARM_HOOK_REMARK } from "./plugin.js";
import { eventsOf, isMementoVaults, missingHooks, registerHooks, strayHooks, wantedHooks } from "./registration.js";
import { planToolPermissions } from "./tool-permissions.js";

/** A tool such as home-manager makes the file, so the change has to be made in that tool's configuration. */
function leaveToUser(planner: Planner, settings: ClaudeSettings, wanted: Hook[]): void {
  const { folders } = planner.context;
  const file = planner.short(settings.path);
  const [missing, stray] = [missingHooks(settings, wanted, folders), strayHooks(settings, wanted, folders)];
  if (stray.length > 0) planner.remark(`${file} is read-only. Remove Memento's earlier hooks for ${eventsOf(stray)}.`);
  if (missing.length === 0) return;
  planner.remark(`Add these hooks to ${file}, or to what generates it:\n${asSettings(missing)}`);
  planner.leaveUndone(
    `${file} is read-only, so the hooks are not registered. Add the ones shown, then run \`memento doctor\`.`,
  );
}

const isLink = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;

export function planHooks(planner: Planner, settings: ClaudeSettings, replaceMementoVault = false): void {
  const { context, record, short, step, remark } = planner;
  const { folders } = context;
  const file = short(settings.path);
  const isForPlugin = record.pluginFolders?.includes(folders.claude);
  const wanted = isForPlugin ? hooksBesidePlugin(context, record.recall) : wantedHooks(folders, record.recall);
  if (isForPlugin && missingHooks(settings, wanted, folders).length > 0) remark(WARM_HOOK_REMARK);
  if (settings.values.disableAllHooks === true)
    remark(`disableAllHooks is on in ${file}, so nothing is captured or recalled until you remove it.`);
  if (record.recall === "warm" && [settings.path, dirname(settings.path)].some(isLink)) {
    remark(
      `If ${file} also serves a machine without Memento, the warm hooks show an error there. \`memento install --recall\` does without them.`,
    );
  }
  const replaced = replaceMementoVault && !settings.isReadOnly ? settings.remove(isMementoVaults) : [];
  if (settings.hooks().some(isMementoVaults)) {
    const mend = settings.isReadOnly ? `Remove them from ${file}.` : "`memento install --yes` replaces them.";
    remark(`memento-vault's hooks are still registered, so sessions are captured twice. ${mend}`);
  }
  if (settings.isReadOnly) {
    leaveToUser(planner, settings, wanted);
    planToolPermissions(planner, settings);
    return;
  }
  registerHooks(settings, wanted, folders);
  const created = (): string[] => [...new Set([...createdIn(record, folders.claude), ...settings.created])];
  settings.prune(created());
  const hooksChange = settings.isChanged;
  const permissions = planToolPermissions(planner, settings);
  record.createdByFolder = { ...record.createdByFolder, [folders.claude]: created() };
  const instead = replaced.length > 0 ? `, in place of memento-vault's ${replaced.length}` : "";
  const path = record.recall === "warm" ? ", on the warm path" : "";
  const change =
    wanted.length > 0
      ? `Register hooks in ${file}${path}: ${eventsOf(wanted)}${instead}`
      : `Remove earlier hooks from ${file}`;
  if (hooksChange) step(change, () => settings.save());
  // One save carries both changes.
  if (permissions) step(permissions, () => hooksChange || settings.save());
}
