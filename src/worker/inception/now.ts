import type { Context } from "../../config/context.js";
import { refreshQmd } from "../../search/qmd/refresh.js";
import { type CheckedPattern, checkPatterns } from "../../upkeep/patterns/check-patterns.js";
import { commitPending } from "../../vault/commit.js";
import { inWorkersPlace } from "../foreground.js";
import { type Plan, type PlanOptions, planInception } from "./plan.js";
import { type Run, type RunOptions, runInception } from "./run.js";

export interface FinishedRun extends Run {
  checked: CheckedPattern[];
  commitProblem?: string;
}

/** A whole run, for a command. */
export function inceptionNow(
  context: Context,
  options: PlanOptions & RunOptions & { onWait(): void },
): Promise<{ plan: Plan; run: FinishedRun }> {
  return inWorkersPlace(context, options.onWait, async ({ ledger }) => {
    const plan = await planInception(context, options);
    const checked = await checkPatterns(context);
    const run = await runInception(context, ledger, plan, { ...options, isByHand: true });
    const { problem } = await commitPending(context);
    await refreshQmd({ context });
    const isRefreshed = ({ path }: CheckedPattern): boolean =>
      [...run.outcomes.values()].some((one) => one.path === path);
    return { plan, run: { ...run, checked: checked.filter((one) => !isRefreshed(one)), commitProblem: problem } };
  });
}
