import { planLeavingLogin, planUninstall } from "../../setup/uninstall.js";
import type { Invocation } from "../command.js";
import { confirm, hasTerminal } from "../confirm.js";
import { followPlan } from "../show-plan.js";

export default async function uninstall({
  context,
  options,
  output,
}: Invocation<{ yes?: boolean; dryRun?: boolean; thisLogin?: boolean }>): Promise<void> {
  const plan = options.thisLogin ? planLeavingLogin(context) : planUninstall(context);
  const needsAsking = plan.steps.length > 0 && !options.yes && !options.dryRun && hasTerminal();
  if (
    needsAsking &&
    !(await confirm(`Remove Memento${options.thisLogin ? " from this login" : ""}? Your vault stays.`))
  )
    return output.note("Nothing was removed.");
  await followPlan(plan, options.dryRun === true, output, () =>
    plan.steps.length + plan.remarks.length === 0
      ? [`Memento is not installed${options.thisLogin ? " in this login" : ""}.`]
      : [],
  );
}
