import { carryOut, type Plan } from "../setup/plan.js";
import type { Output } from "./output.js";

/** A dry run only lists the steps. `closing` is called after the plan is carried out. */
export async function followPlan(plan: Plan, dryRun: boolean, output: Output, closing: () => string[]): Promise<void> {
  const steps = plan.steps.map(({ description }) => description);
  if (!dryRun)
    await carryOut(plan, (description) => output.json || console.log(`${output.style("green", "✓")} ${description}`));
  output.result({ dry_run: dryRun, steps, remarks: plan.remarks }, () => [
    ...(dryRun && steps.length > 0
      ? ["Dry run. These steps would be taken:", ...steps.map((step) => `  ${step}`)]
      : []),
    ...closing(),
    ...plan.remarks,
  ]);
  if (plan.undone) output.fail(plan.undone);
}
