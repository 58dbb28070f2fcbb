import { rmSync } from "node:fs";
import { dirname } from "node:path";
import type { Context } from "../config/context.js";
import { type InstallRecord, readInstallRecord, writeInstallRecord } from "../config/install-record.js";
import { writeSetting } from "../config/write-setting.js";
import { readText } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { fetchParts, type Reporter } from "../semantic/download/fetch-parts.js";
import { vectorsFolder } from "../semantic/locations.js";
import { planInstall } from "./install.js";
import { entryAt, isAsWritten, noteMissingFolders } from "./owned-files.js";
import { carryOut, type Plan } from "./plan.js";
import { isPluginOnForLogin, reliesOnPlugin, WARM_HOOK_REMARK } from "./plugin.js";

function changeRecord({ folders }: Context, change: (record: InstallRecord) => void): void {
  const record = readInstallRecord(folders);
  if (!record) return;
  change(record);
  writeInstallRecord(folders, record);
}

/** A settings file that holds only what we wrote still goes with `uninstall`. */
function saveSwitch(context: Context, isOn: boolean): void {
  const file = context.folders.settingsFile;
  let isOurs = false;
  changeRecord(context, (record) => {
    isOurs = !entryAt(file) || isAsWritten(record, file);
    noteMissingFolders(record, dirname(file));
  });
  writeSetting(file, "semantic_search", isOn);
  if (isOurs) changeRecord(context, ({ files }) => Object.assign(files, { [file]: fingerprint(readText(file) ?? "") }));
}

const planMove = (context: Context, { vault }: InstallRecord, recall: "warm" | "command"): Promise<Plan> =>
  planInstall({ ...context, vault }, { recall, isForPlugin: reliesOnPlugin(context) });

async function moveHooks(context: Context, record: InstallRecord, recall: "warm" | "command"): Promise<void> {
  await carryOut(await planMove(context, record, recall));
  changeRecord(context, (moved) => Object.assign(moved, { isWarmForSemantic: recall === "warm" || undefined }));
}

/** The result lists the warnings. */
export async function switchOn(context: Context, reporter: Reporter): Promise<string[]> {
  const record = readInstallRecord(context.folders);
  const isForPlugin = reliesOnPlugin(context);
  const movesHooks = record?.recall === "command" && (!isForPlugin || isPluginOnForLogin(context));
  // What would stop the hooks from being moved must stop us before anything changes.
  if (movesHooks) await planMove(context, record, "warm");
  const rerankerProblem = await fetchParts(context, reporter);
  saveSwitch(context, true);
  if (movesHooks) await moveHooks(context, record, "warm");
  const isWarm = readInstallRecord(context.folders)?.recall === "warm";
  return [
    ...(rerankerProblem ? [`Going on without the re-ranker: ${rerankerProblem}`] : []),
    ...(isWarm && movesHooks && isForPlugin ? [WARM_HOOK_REMARK] : []),
    ...(isWarm ? [] : ["Prompts are matched by meaning only on the warm path: `memento install --warm` sets it up."]),
  ];
}

/** The downloads stay. The vectors go, since their passages would fall behind the notes. */
export async function switchOff(context: Context): Promise<void> {
  if (context.settings.semantic_search) saveSwitch(context, false);
  rmSync(vectorsFolder(context.folders), { recursive: true, force: true });
  const record = readInstallRecord(context.folders);
  if (record?.isWarmForSemantic && record.recall === "warm") await moveHooks(context, record, "command");
}
