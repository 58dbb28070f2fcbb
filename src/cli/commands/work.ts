import { isPaused } from "../../config/off-switches.js";
import { WHILE_UNREADABLE } from "../../config/unreadable.js";
import { plural } from "../../core/text.js";
import { countJobs, listJobs } from "../../queue/jobs.js";
import { waitForWorker } from "../../worker/foreground.js";
import { rerouteJobs } from "../../worker/job-models.js";
import { hasDueJobs } from "../../worker/job-order.js";
import { runWorker } from "../../worker/pipeline.js";
import { discardFailedJobs, makeDue } from "../../worker/retry.js";
import type { Invocation } from "../command.js";

export default async function work({
  context,
  options,
  output,
}: Invocation<{ retry?: boolean; discard?: boolean; reroute?: boolean }>): Promise<void> {
  const notes: string[] = [];
  const problems = new Set<string>();
  let finished = 0;
  let { retry, discard, reroute } = options;
  // Another worker can take over between two rounds; this returns only when nothing is left to anyone.
  do {
    const lock = await waitForWorker(context, () => output.note("Waiting for the running worker…"));
    if (discard) output.note(`Dropped ${plural(discardFailedJobs(context), "failed job")}.`);
    if (reroute) output.note(`Rerouted ${plural(rerouteJobs(context), "job")}.`);
    if (retry) for (const job of listJobs(context.folders)) makeDue(context, job);
    retry = discard = reroute = false;
    const uncommitted = await runWorker(context, lock, {
      onSettled(job) {
        notes.push(...((job.distillation ?? job.snapshot)?.notes ?? []));
        if (job.problem) problems.add(job.problem);
        else finished++;
      },
    });
    for (const problem of uncommitted) problems.add(problem);
  } while (problems.size === 0 && hasDueJobs(context));

  const queue = countJobs(listJobs(context.folders));
  output.result({ finished, notes, queue }, () => [
    `Finished ${plural(finished, "job")} and wrote ${plural(notes.length, "note")}.`,
    ...notes.map((path) => `  ${path}`),
    queue.pending + queue.failed > 0 && `${queue.pending} pending, ${queue.failed} failed. See \`memento status\`.`,
  ]);
  if (isPaused(context.folders)) output.note("Memento is paused, so jobs wait. Run `memento resume`.");
  if (context.settings.unreadable) output.note(`${context.settings.unreadable.problem}. ${WHILE_UNREADABLE}`);
  for (const problem of problems) output.note(problem);
}
