import { errorCode, MementoError } from "../../core/errors.js";
import { oneLine, plural, shellWord } from "../../core/text.js";
import { type Applied, finishForgetting, forgetNow } from "../../forget/apply.js";
import { type ForgetPlan, planForget, type Target } from "../../forget/plan.js";
import { ownTranscript } from "../../triage/own-transcript.js";
import { tombstonePath } from "../../vault/tombstones.js";
import type { Invocation } from "../command.js";
import { confirm, hasTerminal } from "../confirm.js";
import { describePlan, describeRemains, findRemains } from "../forget-lines.js";
import type { Output } from "../output.js";

interface Options {
  session?: string;
  project?: string;
  dryRun?: boolean;
  yes?: boolean;
}

function targetOf({ args: [note], options: { session, project } }: Invocation<Options>): Target {
  const given = Object.entries({ note, session, project }).filter(([, name]) => name !== undefined);
  if (given.length === 1 && given[0]?.[1]?.trim()) return Object.fromEntries(given) as Target;
  throw new MementoError("bad-input", "Name one thing to forget", "Give a note, --session ID or --project NAME.");
}

/** People's scripts depend on these names. */
const fieldsOf = (plan: ForgetPlan) => ({
  kind: plan.tombstone.kind,
  name: plan.name,
  notes: plan.notes.map(({ path }) => path),
  removed: [...plan.notes.map(({ path }) => path), ...plan.emptied],
  edited: plan.edited,
  facts: plan.facts,
  mentions: plan.mentions,
  patterns: plan.patterns,
  sessions: plan.sessions,
  conversations: plan.conversations,
  jobs: plan.jobs,
});

function reportProblems(output: Output, { problems, commitProblem, awaitsWorker }: Applied): void {
  for (const problem of problems) output.fail(problem);
  if (commitProblem) output.note(commitProblem);
  if (awaitsWorker) output.note("A worker is running. It writes none of this, and clears its own job when it is done.");
}

/** A command that is repeated after one that was killed finds its target gone. */
async function reportFinished({ context, output }: Invocation<Options>, finished: Applied): Promise<void> {
  const remains = await findRemains(context);
  const { removed, edited, problems } = finished;
  output.result({ forgotten: false, finished_earlier: true, removed, edited, problems, remains }, () => [
    "Finished an earlier forget. Nothing by that name is left.",
    ...describeRemains(remains, context),
  ]);
  reportProblems(output, finished);
}

export default async function forgetCommand(invocation: Invocation<Options>): Promise<void> {
  const { context, options, output } = invocation;
  const target = targetOf(invocation);
  const mayChange = !options.dryRun && (options.yes || hasTerminal());
  const finished = mayChange ? await finishForgetting(context) : undefined;
  let plan: ForgetPlan;
  try {
    plan = await planForget(context, target, (id) => ownTranscript(context, id));
  } catch (error) {
    if (finished && errorCode(error) === "not-found") return reportFinished(invocation, finished);
    throw error;
  }
  const remains = await findRemains(context, plan);
  const unchanged = { ...fieldsOf(plan), dry_run: options.dryRun === true, forgotten: false, remains };
  const stays = remains.git ? ["Git history will still hold the text. How to purge it is shown afterwards."] : [];
  if (options.dryRun) {
    for (const problem of plan.files.problems) output.note(problem);
    return output.result(unchanged, () => [...describePlan(plan), ...stays, "Dry run: nothing was changed."]);
  }
  if (!options.yes) {
    output.note([...describePlan(plan), ...stays, ...plan.files.problems].join("\n"));
    if (!hasTerminal())
      throw new MementoError("bad-input", "Nothing was forgotten, since there is no terminal to ask in", "Add --yes.");
    if (!(await confirm("Forget it? `memento restore` cannot bring it back.", false)))
      return output.result(unchanged, () => ["Nothing was forgotten."]);
  }

  const applied = await forgetNow(context, plan.tombstone, plan.files);
  const { removed, edited, problems } = applied;
  const tombstone = tombstonePath(plan.tombstone.id);
  output.result({ ...unchanged, forgotten: true, removed, edited, tombstone, problems }, () => [
    ...(options.yes ? [...describePlan(plan), ""] : []),
    `${problems.length > 0 ? "Forgotten in part" : "Forgotten"}: ${plural(removed.length, "file")} deleted, ${edited.length} edited.`,
    "project" in target &&
      `Later sessions in ${shellWord(oneLine(plan.name))} are captured again, unless its folder is in the exclude setting.`,
    "",
    ...describeRemains(remains, context),
  ]);
  reportProblems(output, applied);
}
