import { ADAPTERS } from "../../coding-agents/adapters.js";
import { whyOff } from "../../config/off-switches.js";
import { requireReadableSettings } from "../../config/unreadable.js";
import { MementoError } from "../../core/errors.js";
import { oneLine, plural } from "../../core/text.js";
import { chooseBackend, modelFor } from "../../llm/backend.js";
import { dollars } from "../../llm/prices.js";
import { describeBackendFor, forAgent } from "../../llm/vendors.js";
import { type ImportPlan, type ImportScope, planImport, runImport } from "../../worker/import-history.js";
import type { Invocation } from "../command.js";
import { confirm, hasTerminal } from "../confirm.js";
import importAutoMemory from "./import-memories.js";

type Options = ImportScope & { dryRun?: boolean; yes?: boolean };

function describe(plan: ImportPlan, { context, options }: Invocation<Options>): string[] {
  const { settings } = context;
  const found = `${plural(plan.sessions.length, "session")} from the last ${plural(options.days, "day")}`;
  const cost = `Estimated cost: ${dollars(plan.usd)}, in ${plural(plan.calls, "call")} to ${modelFor(forAgent(context, options.from), settings.import_model)}.`;
  return [
    `${found}, ${plan.substantial} of them substantial${plan.resumed > 0 ? `, and ${plan.resumed} left from an earlier import` : ""}.`,
    plan.calls > 0 ? cost : "Estimated cost: $0.00, with no model calls.",
    ...(options.from === "claude" ? [] : [describeBackendFor(context, ADAPTERS[options.from])]),
    ...(plan.offline > 0 && chooseBackend(forAgent(context, options.from)).name !== "offline"
      ? [`No model reads the ${plural(plan.offline, "session")} that used another provider, such as a local one.`]
      : []),
    ...(plan.isOverCap
      ? ["That is over an import's share of the daily cap, so the rest follows in the background on the next days."]
      : []),
  ];
}

export default async function importHistory(invocation: Invocation<Options>): Promise<void> {
  const { context, options, output } = invocation;
  requireReadableSettings(context.settings);
  const off = whyOff(context);
  if (off) {
    const hint = off === "paused" ? "Run `memento resume` first." : "Unset MEMENTO_DISABLE first.";
    throw new MementoError(
      "bad-input",
      `Nothing is imported while Memento is ${off === "paused" ? off : "disabled"}`,
      hint,
    );
  }
  if ((options.from as string) === "auto-memory") return importAutoMemory(invocation);
  const plan = planImport(context, options, (done, total) => hasTerminal() && output.progress("Reading", done, total));
  for (const problem of plan.unreadable) output.note(`Passed over: ${problem}`);
  const { sessions, resumed, substantial, calls, usd } = plan;
  const estimate = { sessions: sessions.length, resumed, substantial, calls, estimated_usd: usd };
  const nothingDone = { ...estimate, imported: 0, notes: 0, waiting: 0 };
  if (sessions.length + resumed === 0) {
    const whose = options.project ? ` of the project ${oneLine(options.project)}` : "";
    return output.result(nothingDone, () => [
      `No sessions${whose} to import from the last ${plural(options.days, "day")}.`,
    ]);
  }
  if (options.dryRun) return output.result(nothingDone, () => describe(plan, invocation));

  output.note(describe(plan, invocation).join("\n"));
  if (!options.yes && hasTerminal()) {
    if (!(await confirm("Import them?"))) return output.result(nothingDone, () => ["Nothing was imported."]);
  } else if (!options.yes && calls > 0) {
    throw new MementoError(
      "bad-input",
      "This import calls a model, and there is no terminal to ask in",
      "Add --yes to go ahead.",
    );
  }
  const { problems, ...result } = await runImport(context, plan, {
    onWait: () => output.note("Waiting for the running worker…"),
    onProgress: (done, total) => output.progress("Importing", done, total),
  });
  output.result({ ...estimate, ...result }, () => [
    `Imported ${plural(result.imported, "session")} and wrote ${plural(result.notes, "note")}.`,
    result.waiting > 0 && `${result.waiting} more ${result.waiting === 1 ? "waits" : "wait"} in the queue.`,
    substantial > 0 &&
      chooseBackend(forAgent(context, options.from)).name === "offline" &&
      "With no model, only outright decisions and root causes become notes. Once you have one, `memento capture --redo TRANSCRIPT` distils a session again.",
  ]);
  for (const problem of problems.slice(0, 5)) output.note(problem);
}
