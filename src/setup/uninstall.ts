import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.js";
import { shortenPath } from "../config/folders.js";
import { installRecordPath, launcherPath, readInstallRecord } from "../config/install-record.js";
import { isInside, listFolder, removeFile } from "../core/files.js";
import { listChanges } from "../vault/uncommitted.js";
import { ClaudeSettings } from "./claude-settings.js";
import { readServers, removeServer, serversFile } from "./mcp-servers.js";
import { isAsWritten, isLinkTo, removeEmptyFolders, removeOwnedFile } from "./owned-files.js";
import type { Plan } from "./plan.js";
import { removeProgram } from "./program-copy.js";
import { isOurs } from "./registration.js";

/** All that the state folder holds after an install alone. Anything more is a record of the user's sessions. */
const LEFT_BY_INSTALL = ["vaults", "model", "model-processes"];

export function planUninstall(context: Context): Plan {
  const { folders } = context;
  const record = readInstallRecord(folders);
  const vault = record?.vault ?? context.vault;
  const plan: Plan = { steps: [], remarks: [] };
  const short = (path: string): string => shortenPath(path, folders.home);
  const step = (description: string, run: () => void): void => void plan.steps.push({ description, run });

  for (const folder of new Set([...(record?.claudeFolders ?? []), folders.claude])) {
    const settings = new ClaudeSettings(folder);
    const created = record?.createdInSettings ?? [];
    if (settings.remove(isOurs).length === 0) continue;
    settings.prune(created);
    step(`Remove our hooks from ${short(settings.path)}`, () =>
      settings.save({ removeIfEmpty: created.includes("file") }),
    );
  }
  for (const file of new Set([...Object.keys(record?.serverFiles ?? {}), serversFile(context)])) {
    if (!readServers(file)?.isOurs) continue;
    step(`Remove the MCP server from ${short(file)}`, () => removeServer(file, record?.serverFiles?.[file]));
  }
  if (!record) return plan;

  for (const path of Object.keys(record.files)) {
    if (isAsWritten(record, path)) step(`Remove ${short(path)}`, () => removeOwnedFile(record, path));
    else if (existsSync(path)) plan.remarks.push(`${short(path)} has your edits, and stays.`);
  }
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
  if (isAsWritten(record, folders.settingsFile))
    plan.remarks.push("To use it again, install with MEMENTO_VAULT_PATH set to it.");
  if (hasHistory)
    plan.remarks.push(
      `The queue, the record of what was captured and the archived conversations stay in ${short(folders.state)}, for a later install.`,
    );
  return plan;
}
