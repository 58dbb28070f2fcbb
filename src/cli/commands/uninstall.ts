import { MementoError } from "../../core/errors.js";
import { planLeavingLogin, planUninstall, planUninstallFrom } from "../../setup/uninstall.js";
import type { Invocation } from "../command.js";
import { confirm, hasTerminal } from "../confirm.js";
import { agentsNamed } from "../offer-agents.js";
import { followPlan } from "../show-plan.js";

export default async function uninstall({
  context,
  options,
  output,
}: Invocation<{ yes?: boolean; dryRun?: boolean; thisLogin?: boolean; agent?: string[] }>): Promise<void> {
  const agents = agentsNamed(options.agent);
  if (options.agent && agents.length === 0)
    throw new MementoError("bad-input", "--agent is for agents other than Claude Code", "Use --this-login.");
  const place = options.thisLogin ? "this login" : agents.map(({ title }) => title).join(" and ");
  const plan = options.agent
    ? planUninstallFrom(context, agents)
    : options.thisLogin
      ? planLeavingLogin(context)
      : planUninstall(context);
  const needsAsking = plan.steps.length > 0 && !options.yes && !options.dryRun && hasTerminal();
  if (needsAsking && !(await confirm(`Remove Memento${place && ` from ${place}`}? Your vault stays.`)))
    return output.note("Nothing was removed.");
  await followPlan(plan, options.dryRun === true, output, () =>
    plan.steps.length + plan.remarks.length === 0 ? [`Memento is not installed${place && ` in ${place}`}.`] : [],
  );
}
