import { importMemories, planMemoryImport } from "../../auto-memory/import-memories.js";
import { oneLine, plural } from "../../core/text.js";
import type { Invocation } from "../command.js";

/** This is `import --from auto-memory`. It calls no model, so it asks nothing. */
export default async function importAutoMemory({
  context,
  options,
  output,
}: Invocation<{ project?: string; dryRun?: boolean }>): Promise<void> {
  const plan = planMemoryImport(context, options.project);
  for (const problem of plan.problems) output.note(`Passed over: ${problem}`);
  const due = plan.batches.flatMap(({ drafts }) => drafts).length;
  const { saved = [], commitProblem = "" } = options.dryRun ? {} : await importMemories(context, plan);
  const found = `Claude Code's auto memory has ${plural(plan.found, "fact")}`;
  const whose = options.project ? ` of the project ${oneLine(options.project)}` : "";
  output.result({ memories: plan.found, new: due, notes: saved.length, paths: saved.map(({ path }) => path) }, () => [
    plan.found === 0 ? `Claude Code has no auto memory${whose} to import.` : `${found}, ${due} of them new or changed.`,
    ...saved.map(({ path }) => `Saved ${path}`),
  ]);
  if (commitProblem) output.note(commitProblem);
}
