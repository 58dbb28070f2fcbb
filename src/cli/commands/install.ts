import { readInstallRecord } from "../../config/install-record.js";
import { describeError } from "../../core/errors.js";
import { VERSION } from "../../core/package.js";
import { chooseBackend } from "../../llm/backend.js";
import { ClaudeSettings } from "../../setup/claude-settings.js";
import { planInstall } from "../../setup/install.js";
import { isMementoVaults } from "../../setup/registration.js";
import { listHistory } from "../../triage/history.js";
import { attendance } from "../attendance.js";
import type { Invocation } from "../command.js";
import { confirm } from "../confirm.js";
import { followPlan } from "../show-plan.js";

const IMPORT_DAYS = 30;

interface Options {
  yes?: boolean;
  dryRun?: boolean;
  captureOnly?: boolean;
  warm?: boolean;
  recall?: boolean;
  from?: string;
}

async function offerImport(invocation: Invocation<Options>): Promise<void> {
  const { context, options, output } = invocation;
  if (output.json || listHistory(context, "claude").length === 0) return;
  // An import can cost money, so --yes does not stand for a yes here.
  if (
    !options.yes &&
    (await confirm(`Look at importing your last ${IMPORT_DAYS} days of sessions? You see the cost first.`))
  ) {
    const { default: importHistory } = await import("./import.js");
    await importHistory({ ...invocation, options: { from: "claude", days: IMPORT_DAYS } });
  } else console.log("`memento import` brings in your past sessions, and shows the cost first.");
}

async function offerSemantic(invocation: Invocation<Options>): Promise<void> {
  const { context, options, output } = invocation;
  if (output.json || context.settings.semantic_search) return;
  // Semantic search needs a download, so --yes does not stand for a yes here either.
  if (options.yes || !(await confirm("Find notes by meaning too? It downloads about 250 MB, and keeps 100.", false))) {
    return console.log("`memento semantic on` finds notes by meaning too, with models that run on this machine.");
  }
  const { turnOn } = await import("./semantic.js");
  // The install itself has succeeded.
  await turnOn(invocation).catch((error) => output.note(`Semantic search stays off: ${describeError(error)}`));
}

export default async function install(invocation: Invocation<Options>): Promise<void> {
  const { context, options, output } = invocation;
  const dryRun = options.dryRun === true;
  const isFirst = !readInstallRecord(context.folders);
  const hasTheirHooks = new ClaudeSettings(context.folders.claude).hooks().some(isMementoVaults);
  const replaceMementoVault =
    hasTheirHooks &&
    (options.yes ||
      (!dryRun && (await confirm("Replace memento-vault's hooks with ours? Its notes stay as they are."))));
  const recall = options.captureOnly ? "off" : options.warm ? "warm" : options.recall ? "command" : undefined;
  const from = options.from === undefined ? undefined : { url: options.from, attendance: attendance() };
  const plan = await planInstall(context, { recall, replaceMementoVault, from });
  await followPlan(plan, dryRun, output, () => {
    const { name, why } = chooseBackend(context);
    return [
      ...(plan.steps.length === 0 && !plan.undone ? [`Memento ${VERSION} is installed and up to date.`] : []),
      `Back end: ${name} (${why})`,
    ];
  });
  if (!isFirst || dryRun || plan.undone) return;
  await offerSemantic(invocation);
  await offerImport(invocation);
}
