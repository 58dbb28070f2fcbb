import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { Adapter } from "../coding-agents/adapter.js";
import type { Context } from "../config/context.js";
import { expandPath, shortenPath } from "../config/folders.js";
import { type InstallRecord, launcherPath, readInstallRecord, writeInstallRecord } from "../config/install-record.js";
import { isUnreadable, requireReadableSettings } from "../config/unreadable.js";
import { writeSetting } from "../config/write-setting.js";
import { describeError, MementoError } from "../core/errors.js";
import { readText, realPath, statOf } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { packagePath, VERSION } from "../core/package.js";
import { findClaude, findOnPath } from "../llm/backend.js";
import { isSemanticOn } from "../semantic/locations.js";
import { installMoment } from "../triage/since-install.js";
import { createVault, hasRepository } from "../vault/create.js";
import { heldBackRemark } from "../vault/existing-notes.js";
import { checkVaultFormat, hasVaultMarker } from "../vault/identity.js";
import { isEmptyMountPoint, missingVault } from "../vault/presence.js";
import { lacksAdditions } from "../vault/template.js";
import { planAgents } from "./agents/plan-agents.js";
import { ClaudeSettings } from "./claude-settings.js";
import { planOuterRepository } from "./outer-repository.js";
import { entryAt, isAsWritten, isLinkTo, noteMissingFolders } from "./owned-files.js";
import type { Plan, Planner } from "./plan.js";
import { planHooks } from "./plan-hooks.js";
import { type Join, planJoin } from "./plan-join.js";
import { planPluginWarmPath, planServer } from "./plan-server.js";
import { planSkills } from "./plan-skills.js";
import {
  isInstalledCopy,
  isPluginEnabled,
  isPluginInstalled,
  isPluginOnForLogin,
  isServedByPlugin,
  reliesOnPlugin,
} from "./plugin.js";
import { copyProgram, isProgramCurrent } from "./program-copy.js";
import { isWarm, replacesPlugin } from "./registration.js";

export interface InstallOptions {
  /** Without this option, an earlier install's choice stands. */
  recall?: InstallRecord["recall"];
  allowsTools?: boolean;
  /** These agents are served too, besides those of earlier installs. */
  agents?: Adapter[];
  declinedAgents?: string[];
  replaceMementoVault?: boolean;
  from?: Join;
  /** A new vault gets a repository of its own, even inside another. */
  keepApart?: boolean;
  /** The plugin asks for this install, and nobody is watching. */
  isForPlugin?: boolean;
  /** The person is asked what the plugin's install could not ask. */
  makesOffers?: boolean;
}

function planCommand({ context: { folders, env }, record, short, step, remark }: Planner): void {
  if (!isProgramCurrent(folders))
    step(`Install Memento ${VERSION} in ${short(folders.data)}`, () => copyProgram(folders));
  const bin = join(folders.home, ".local", "bin");
  const link = join(bin, "memento");
  if (!entryAt(link)) {
    noteMissingFolders(record, bin);
    step(`Link ${short(link)}`, () => {
      mkdirSync(bin, { recursive: true });
      symlinkSync(launcherPath(folders), link);
    });
  } else if (!isLinkTo(link, launcherPath(folders))) {
    // Where npm's prefix is ~/.local, its link leads to the package that is running.
    if (realPath(link) !== realPath(packagePath("dist", "memento.cjs")))
      remark(`${short(link)} is another program's, and stays. Ours is ${short(launcherPath(folders))}.`);
    return;
  }
  record.link = link;
  if (!(env.PATH ?? "").split(delimiter).some((folder) => folder && realPath(folder) === realPath(bin))) {
    remark('To run `memento` by name, add this to your shell profile: export PATH="$HOME/.local/bin:$PATH"');
  }
}

async function planVault(planner: Planner, { from, keepApart = false, isForPlugin }: InstallOptions): Promise<void> {
  const { context, record, short, step, remark } = planner;
  const { vault, folders, settings } = context;
  // An unattended upgrade makes no new vault, since the disk may only be unmounted, and changes no setting.
  const isUnattendedUpgrade = isForPlugin && readInstallRecord(folders) !== undefined;
  if (isUnattendedUpgrade && !existsSync(vault)) return;
  if (statOf(vault)?.isFile())
    throw new MementoError(
      "bad-input",
      `${vault} is a file, so it cannot be the vault`,
      "Set MEMENTO_VAULT_PATH to a folder.",
    );
  checkVaultFormat(vault);
  await planOuterRepository(planner, keepApart);
  if (from !== undefined) await planJoin(planner, from);
  else if (isEmptyMountPoint(context)) remark(describeError(missingVault(context)));
  else if (!hasVaultMarker(vault) || lacksAdditions(vault) || !(await hasRepository(context))) {
    step(
      existsSync(vault) ? `Add what is missing to the vault in ${short(vault)}` : `Create the vault in ${short(vault)}`,
      async () => {
        const { problem } = await createVault(context);
        for (const text of [problem, heldBackRemark(context)]) if (text) remark(text);
      },
    );
  }
  // Hooks do not see the variable of the shell that installed them.
  if (isUnattendedUpgrade || vault === expandPath(settings.vault_path, folders.home)) return;
  const file = folders.settingsFile;
  const isOwned = !entryAt(file) || isAsWritten(record, file);
  noteMissingFolders(record, dirname(file));
  step(`Set vault_path in ${short(file)}`, () => {
    writeSetting(file, "vault_path", vault);
    if (isOwned) record.files[file] = fingerprint(readText(file) ?? "");
  });
}

const BESIDE_PLUGIN =
  "The plugin leaves the work to these hooks, so nothing happens twice. They stay if you remove it, until `memento uninstall`.";

/** The plugin's own command adds no hooks beside the plugin's, unless it is asked for what the plugin cannot do. */
function leavesToPlugin(context: Context, settings: ClaudeSettings, { isForPlugin, recall }: InstallOptions): boolean {
  if (isForPlugin) return !settings.hooks().some(replacesPlugin);
  if (recall === "off" || (recall === "warm" && !isPluginOnForLogin(context))) return false;
  // A plugin that is enabled in some projects only must not become hooks for all of them.
  const isElsewhere = reliesOnPlugin(context) && isPluginInstalled(context);
  return isInstalledCopy(context.folders) && (isElsewhere || isServedByPlugin(context));
}

/**
 * Planning throws, with nothing changed, when the install cannot succeed. An install that is up to date has no steps.
 */
export async function planInstall(context: Context, options: InstallOptions): Promise<Plan> {
  const { folders, env, vault } = context;
  if (!findOnPath(env, "git"))
    throw new MementoError("git", "git is not on the PATH", "Install git, then run this again.");
  if (isUnreadable(context.settings, "vault_path")) requireReadableSettings(context.settings);
  const settings = new ClaudeSettings(folders.claude);
  settings.requirePlainJson();
  const earlier = readInstallRecord(folders);
  // Another home that shares these settings may have chosen the warm path.
  const startsWarm = isSemanticOn(context) || settings.hooks().some(isWarm);
  const isLeftToPlugin = leavesToPlugin(context, settings, options);
  const reliedOnPlugin = reliesOnPlugin(context);
  const otherPluginFolders = earlier?.pluginFolders?.filter((folder) => folder !== folders.claude);
  const record: InstallRecord = {
    ...installMoment(context),
    files: {},
    folders: [],
    createdInSettings: [],
    ...structuredClone(earlier),
    version: VERSION,
    vault,
    claudePath: findClaude(context) ?? earlier?.claudePath,
    claudeFolders: [...new Set([...(earlier?.claudeFolders ?? []), folders.claude])],
    pluginFolders: isLeftToPlugin ? [...(otherPluginFolders ?? []), folders.claude] : otherPluginFolders,
    recall: options.recall ?? earlier?.recall ?? (startsWarm && !isLeftToPlugin ? "warm" : "command"),
    allowsTools: options.allowsTools ?? earlier?.allowsTools,
    declinedAgents: options.declinedAgents ?? earlier?.declinedAgents,
    awaitsOffers: earlier ? (options.makesOffers ? undefined : earlier.awaitsOffers) : options.isForPlugin || undefined,
  };
  if (!earlier?.claudeFolders.includes(folders.claude))
    record.createdByFolder = { ...record.createdByFolder, [folders.claude]: [] };
  for (const folder of [folders.data, folders.state, folders.cache, folders.claude]) noteMissingFolders(record, folder);

  const plan: Plan = { steps: [], remarks: [] };
  const planner: Planner = {
    context: { ...context, ownVault: vault },
    record,
    short: (path) => shortenPath(path, folders.home),
    // The record follows each step, so that an install that stops half-way can be undone.
    step: (description, run) =>
      plan.steps.push({
        description,
        async run() {
          await run();
          writeInstallRecord(folders, record);
        },
      }),
    remark: (text) => plan.remarks.push(text),
    leaveUndone: (why) => Object.assign(plan, { undone: why }),
  };
  // The vault comes first: once the record names an empty folder, that counts as a disk that is not mounted.
  await planVault(planner, options);
  planCommand(planner);
  if (isLeftToPlugin) await planPluginWarmPath(planner);
  else {
    planSkills(planner);
    await planServer(planner);
    if (isPluginEnabled(context)) planner.remark(BESIDE_PLUGIN);
  }
  planHooks(planner, settings, options.replaceMementoVault);
  planAgents(planner, options.agents);
  const isRecorded =
    String(record.declinedAgents ?? []) === String(earlier?.declinedAgents ?? []) &&
    reliedOnPlugin === isLeftToPlugin &&
    earlier?.claudeFolders.includes(folders.claude) &&
    (["vault", "claudePath", "recall", "allowsTools", "awaitsOffers"] as const).every(
      (key) => record[key] === earlier[key],
    );
  if (plan.steps.length === 0 && !isRecorded) planner.step("Record where the vault and claude are", () => {});
  return plan;
}
