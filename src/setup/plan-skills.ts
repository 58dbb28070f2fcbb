import { dirname, join } from "node:path";
import type { Context } from "../config/context.js";
import { shortenPath } from "../config/folders.js";
import { readInstallRecord, writeInstallRecord } from "../config/install-record.js";
import { readText } from "../core/files.js";
import { isWritable } from "../core/writable.js";
import {
  belongsToLogin,
  entryAt,
  isAsWritten,
  removeEmptyFolders,
  removeOwnedFile,
  shippedFiles,
  writeOwnedFile,
} from "./owned-files.js";
import type { Planner } from "./plan.js";
import { isPluginOnForLogin, reliesOnPlugin } from "./plugin.js";

/** A plugin's skills cannot be hidden, so beside it our copies go. Otherwise each would be listed twice. */
export function planSkills({ context, record, short, step, remark }: Omit<Planner, "leaveUndone">): void {
  const { folders } = context;
  const isFromPlugin = isPluginOnForLogin(context);
  const others = record.skillsFromPlugin?.filter((folder) => folder !== folders.claude);
  record.skillsFromPlugin = isFromPlugin ? [...(others ?? []), folders.claude] : others;
  const shipped = isFromPlugin ? [] : shippedFiles(folders.claude);
  for (const { path, text } of shipped) {
    if (entryAt(path) && !isAsWritten(record, path)) {
      if (readText(path) !== text) remark(`${short(path)} is yours, and stays. For ours, remove it and install again.`);
    } else if (readText(path) === text) continue;
    else if (isWritable(dirname(path))) step(`Write ${short(path)}`, () => writeOwnedFile(record, path, text));
    else remark(`${short(path)} cannot be written. Copy it from ${short(join(folders.data, "current"))} yourself.`);
  }
  const isRetired = (path: string): boolean =>
    belongsToLogin(folders.claude, path) && !shipped.some((file) => file.path === path);
  for (const path of Object.keys(record.files).filter(isRetired)) {
    if (!isAsWritten(record, path)) continue;
    step(`Remove ${short(path)}`, () => {
      removeOwnedFile(record, path);
      removeEmptyFolders(record.folders.filter((folder) => folder === dirname(path)));
    });
  }
}

/** Nothing of ours runs as the plugin is added or removed, so the worker takes our copies away or brings them back. */
export function keepSkillsSingle(context: Context): void {
  const { folders } = context;
  const record = readInstallRecord(folders);
  if (!record?.claudeFolders.includes(folders.claude) || reliesOnPlugin(context)) return;
  if (isPluginOnForLogin(context) === (record.skillsFromPlugin ?? []).includes(folders.claude)) return;
  const short = (path: string): string => shortenPath(path, folders.home);
  planSkills({ context, record, short, step: (_, run) => run(), remark: () => {} });
  writeInstallRecord(folders, record);
}
