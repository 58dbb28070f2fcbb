import { oneLine, plural } from "../../core/text.js";
import { lastRecalls } from "../../recall/recent-recalls.js";
import { archiveNotes } from "../../upkeep/archive.js";
import { type Candidate, type DefragPlan, planDefrag } from "../../upkeep/defrag/plan.js";
import type { Invocation } from "../command.js";
import { confirm, hasTerminal } from "../confirm.js";
import type { Output } from "../output.js";

interface Options {
  yes?: boolean;
  dryRun?: boolean;
  explain?: boolean;
}

function planLines({ candidates, protected: kept }: DefragPlan, output: Output, explain = false): string[] {
  const line = (id: string, why: string): string => `  ${oneLine(id)}  ${output.style("dim", oneLine(why))}`;
  const keptCount = `Stale but protected: ${plural(kept.length, "note")}`;
  const keptLines = explain
    ? [keptCount, ...kept.map(({ id, reason, protection }) => line(id, `${reason}; but ${protection}`))]
    : [`${keptCount}, which --explain lists.`];
  return [
    candidates.length > 0
      ? `Due for the archive: ${plural(candidates.length, "note")}`
      : "No note is due for the archive.",
    ...candidates.map(({ id, reason }) => line(id, reason)),
    ...(kept.length > 0 ? keptLines : []),
  ];
}

export default async function defrag({ context, args, options, output }: Invocation<Options>): Promise<void> {
  const makePlan = (): Promise<DefragPlan> => planDefrag(context, lastRecalls(context.folders), args);
  const plan = await makePlan();
  const listing = planLines(plan, output, options.explain);
  const untouched = { ...plan, archived: [], relinked: [] };
  if (plan.candidates.length === 0 || options.dryRun) return output.result(untouched, () => listing);
  if (!options.yes && !hasTerminal())
    return output.result(untouched, () => [...listing, "Nothing was moved. Add --yes to archive them."]);

  let agreed: Candidate[] = plan.candidates;
  if (!options.yes) {
    output.note(listing.join("\n"));
    if (!(await confirm(`Archive ${plural(agreed.length, "note")}?`, false)))
      return output.result(untouched, () => ["Nothing was moved."]);
    // A note may have been edited or recalled while the question waited.
    const listed = new Set(agreed.map(({ path }) => path));
    agreed = (await makePlan()).candidates.filter(({ path }) => listed.has(path));
  }
  // Only the rule is stored: a reason may name another note, which may be forgotten later.
  const retirees = agreed.map(({ path, rule }) => ({ path, reason: rule }));
  const { moves, relinked, problems, commitProblem } = await archiveNotes(context, retirees);
  const archived = [...moves].map(([from, path]) => ({ from, path }));
  const links = relinked.length > 0 ? `, and rewrote links in ${plural(relinked.length, "note")}` : "";
  output.result({ ...plan, archived, relinked }, () => [
    ...(options.yes ? listing : []),
    `Archived ${plural(moves.size, "note")}${links}. \`memento restore NOTE\` brings one back.`,
  ]);
  if (commitProblem) output.note(commitProblem);
  for (const problem of problems) output.fail(problem);
}
