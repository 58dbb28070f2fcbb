import type { Context } from "../config/context.js";
import { type CheckedPattern, checkPatterns } from "../inception/check-patterns.js";
import { type Plan, type PlanOptions, planInception } from "../inception/plan.js";
import { type Run, type RunOptions, runInception } from "../inception/run.js";
import { refreshQmd } from "../qmd/refresh.js";
import { commitPending } from "../vault/commit.js";
import { withWorkerLock } from "./foreground.js";

export interface FinishedRun extends Run {
  checked: CheckedPattern[];
  commitProblem?: string;
}

/** A command does a whole inception run through this function. */
export function inceptionNow(
  context: Context,
  options: PlanOptions & RunOptions & { onWait(): void },
): Promise<{ plan: Plan; run: FinishedRun }> {
  return withWorkerLock(context, options.onWait, async ({ ledger }) => {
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
