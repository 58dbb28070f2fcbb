import { existsSync } from "node:fs";
import { planMemoryImport } from "../../auto-memory/import-memories.js";
import { type Context, loadContext } from "../../config/context.js";
import { settingsFiles } from "../../config/folders.js";
import { readInstallRecord } from "../../config/install-record.js";
import { readSettings } from "../../config/read-settings.js";
import { describeError } from "../../core/errors.js";
import { VERSION } from "../../core/package.js";
import { plural } from "../../core/text.js";
import { chooseBackend, findClaude } from "../../llm/backend.js";
import { describeBackendFor, describeBackends } from "../../llm/vendors.js";
import { refreshForHooks } from "../../notes/edit.js";
import { agentsFound } from "../../setup/agents/plan-agents.js";
import { ClaudeSettings } from "../../setup/claude-settings.js";
import { adoptEarlySessions } from "../../setup/early-sessions.js";
import { planInstall } from "../../setup/install.js";
import { clearPluginNotices } from "../../setup/plugin.js";
import { isMementoVaults } from "../../setup/registration.js";
import { upgradeRemarks } from "../../setup/upgrade-remarks.js";
import { listHistory } from "../../triage/history.js";
import { commitPending } from "../../vault/commit.js";
import { attendance } from "../attendance.js";
import type { Invocation } from "../command.js";
import { confirm, hasTerminal } from "../confirm.js";
import { showEnding } from "../install-ending.js";
import { agentsNamed, askAboutVendors, chooseAgents } from "../offer-agents.js";
import { AUTO_SYNC_HINT, offerAutoSync } from "../offer-auto-sync.js";
import { followPlan } from "../show-plan.js";
import importAutoMemory from "./import-memories.js";
import installForPlugin from "./install-for-plugin.js";

const IMPORT_DAYS = 30;
const ALLOW_TOOLS = "Let Claude Code search and read your notes and past sessions without asking each time?";

interface Options {
  yes?: boolean;
  dryRun?: boolean;
  captureOnly?: boolean;
  warm?: boolean;
  recall?: boolean;
  allowTools?: boolean;
  from?: string;
  agent?: string[];
  plugin?: boolean;
}

/** The result is true if there are past sessions that the person has not looked at importing. */
async function offerImport(invocation: Invocation<Options>): Promise<boolean> {
  const { context, options } = invocation;
  if (listHistory(context, "claude").length === 0) return false;
  const question = `Look at importing your last ${IMPORT_DAYS} days of sessions? You see the cost first.`;
  // An import can cost money, so --yes does not stand for a yes here.
  if (options.yes || !(await confirm(question))) return true;
  const { default: importHistory } = await import("./import.js");
  await importHistory({ ...invocation, options: { from: "claude", days: IMPORT_DAYS } });
  return false;
}

async function offerAutoMemory(invocation: Invocation<Options>): Promise<void> {
  const { context, options } = invocation;
  const facts = planMemoryImport(context).batches.flatMap(({ drafts }) => drafts).length;
  if (facts === 0) return;
  const found = `Claude Code's own memory has ${plural(facts, "fact")}`;
  if (!options.yes && (await confirm(`${found}. Copy them into notes? No model is called.`)))
    await importAutoMemory({ ...invocation, options: {} });
  else console.log(`${found}. \`memento import --from auto-memory\` copies them into notes.`);
}

async function offerSemantic(invocation: Invocation<Options>): Promise<void> {
  const { context, options, output } = invocation;
  if (context.settings.semantic_search) return;
  // Semantic search needs a download, so --yes does not stand for a yes here either.
  if (
    options.yes ||
    !(await confirm("Find notes by meaning too? It downloads about 250 MB, and keeps 100 MB.", false))
  ) {
    return console.log("`memento semantic on` finds notes by meaning too, with models that run on this machine.");
  }
  const { turnOn } = await import("./semantic.js");
  // The install itself has succeeded.
  await turnOn(invocation).catch((error) => output.note(`Semantic search stays off: ${describeError(error)}`));
}

/** A vault that the person has named, or that lies in the usual place, is not asked about. */
function isVaultSettled({ vault, ownVault, env, folders, settings }: Context): boolean {
  if (vault !== ownVault || env.MEMENTO_VAULT_PATH || settings.unreadable || existsSync(vault)) return true;
  return readSettings(settingsFiles(folders)).origins.vault_path !== undefined;
}

export default async function install(invocation: Invocation<Options>): Promise<void> {
  const { options, output } = invocation;
  const dryRun = options.dryRun === true;
  if (options.plugin && !dryRun) return installForPlugin(invocation);
  const earlier = readInstallRecord(invocation.context.folders);
  const named = agentsNamed(options.agent);
  const isJoining = options.from !== undefined;
  const mayAsk = hasTerminal() && !options.yes && !dryRun && !output.json;
  const { context, keepApart } =
    mayAsk && !earlier && !isVaultSettled(invocation.context)
      ? await (await import("../choose-vault.js")).chooseVault(invocation.context, isJoining)
      : { context: invocation.context, keepApart: isJoining };
  const hasTheirHooks = new ClaudeSettings(context.folders.claude).hooks().some(isMementoVaults);
  const replaceMementoVault =
    hasTheirHooks &&
    (options.yes ||
      (!dryRun && (await confirm("Replace memento-vault's hooks with ours? Its notes stay as they are."))));
  const recall = options.captureOnly ? "off" : options.warm ? "warm" : options.recall ? "command" : undefined;
  const from = options.from === undefined ? undefined : { url: options.from, attendance: attendance() };
  // Someone who has only another agent is not asked about Claude Code.
  const usesClaude =
    findClaude(context) || named.length + agentsFound(context).length + (earlier?.agents?.length ?? 0) === 0;
  const offersTools =
    mayAsk && usesClaude && earlier?.allowsTools === undefined && (recall ?? earlier?.recall) !== "off";
  const allowsTools = options.allowTools ?? (offersTools ? await confirm(ALLOW_TOOLS) : undefined);
  const { hints, ...choice } = await chooseAgents(context, named, mayAsk);
  const plan = await planInstall(context, {
    ...choice,
    recall,
    allowsTools,
    replaceMementoVault,
    from,
    keepApart,
    makesOffers: mayAsk,
  });
  // Agreeing changes a setting, so it waits until the plan is known to hold.
  const agreed = mayAsk ? await askAboutVendors(context, choice.agents) : context;
  plan.remarks.push(...choice.agents.map((adapter) => describeBackendFor(agreed, adapter)), ...hints);
  plan.remarks.push(...upgradeRemarks(agreed, earlier));
  const lacksAutoSync = isJoining && !context.settings.auto_sync;
  if (lacksAutoSync && !mayAsk) plan.remarks.push(AUTO_SYNC_HINT);
  await followPlan(plan, dryRun, output, () => {
    return [
      ...(plan.steps.length === 0 && !plan.undone ? [`Memento ${VERSION} is installed and up to date.`] : []),
      `Back end: ${chooseBackend(agreed).name} (${describeBackends(agreed)})`,
    ];
  });
  if (dryRun) return;
  // From here on, the vault and the settings are those that the install left.
  const installed = async () => ({
    ...invocation,
    context: { ...(await loadContext(context.env)), vault: context.vault, ownVault: context.vault },
  });
  adoptEarlySessions(context);
  clearPluginNotices(context.folders);
  // Hooks only read the index, so without one the first session would get nothing.
  const { context: current } = await installed();
  await refreshForHooks(current);
  await commitPending(current);
  if (output.json || plan.undone) return;
  if (lacksAutoSync && mayAsk) await offerAutoSync(await installed());
  const isFirst = !earlier || (earlier.awaitsOffers === true && mayAsk);
  const isNewVersion = isFirst || earlier?.version !== VERSION;
  if (isFirst) await offerSemantic(await installed());
  if (isNewVersion) await offerAutoMemory(await installed());
  const hasHistory = isFirst && (await offerImport(await installed()));
  if (isNewVersion || isJoining) await showEnding((await installed()).context, output, hasHistory);
}
