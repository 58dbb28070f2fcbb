import type { Context } from "../../config/context.js";
import { loadSettings } from "../../config/settings-cache.js";
import { refreshQmd } from "../../qmd/refresh.js";
import type { JobRun } from "../job-run.js";
import type { WorkerResources } from "../resources.js";
import { finishForgets } from "./forget.js";
import { findHabits } from "./habits.js";
import { doubtPatterns, findPatterns } from "./inception.js";
import { closeEndedBranches } from "./open-work.js";
import { dropOutdatedFacts } from "./outdated-facts.js";
import { updateProjectPages } from "./pages.js";
import { updatePostgres } from "./postgres.js";
import { followRenamedBranches } from "./renamed-branches.js";
import { autoSync } from "./sync.js";
import { runTask, type Task } from "./task.js";
import { tidyVault } from "./tidy.js";
import { addEarlierTriggers } from "./triggers.js";
import { verifyNotes } from "./verify.js";

/** The tasks that change notes run first, then those that pass notes on. */
const TASKS: [name: string, task: Task][] = [
  ["forgetting", finishForgets],
  ["tidying", tidyVault],
  ["checking memory.md", dropOutdatedFacts],
  ["following renamed branches", followRenamedBranches],
  ["verifying", verifyNotes],
  ["closing open work", closeEndedBranches],
  ["checking patterns", doubtPatterns],
  ["habits", findHabits],
  ["inception", findPatterns],
  ["adding triggers", addEarlierTriggers],
  ["updating pages", updateProjectPages],
  ["sync", autoSync],
  ["updating QMD", refreshQmd],
  ["updating PostgreSQL", updatePostgres],
];

export async function afterCapture(context: Context, resources: WorkerResources, run: JobRun): Promise<void> {
  const taskContext = { context, resources, projects: [...run.projects.values()], notes: [...run.notes] };
  for (const [name, task] of TASKS) {
    // A run can take minutes, in which the user may have edited the settings.
    if ((await loadSettings(context.folders)).unreadable) return;
    await runTask(context, name, () => task(taskContext));
  }
}
