import type { Context } from "../../config/context.js";
import { loadSettings } from "../../config/settings-cache.js";
import { refreshQmd } from "../../qmd/refresh.js";
import type { Drain } from "../job-runner.js";
import type { Workshop } from "../resources.js";
import { finishForgets } from "./forget.js";
import { doubtPatterns, findPatterns } from "./inception.js";
import { dropOutdatedFacts } from "./outdated-facts.js";
import { updatePostgres } from "./postgres.js";
import { autoSync } from "./sync.js";
import { attempt, type Chore } from "./task.js";
import { tidyVault } from "./tidy.js";
import { verifyNotes } from "./verify.js";

/** In order: those that change notes, then those that pass notes on. */
const CHORES: [name: string, chore: Chore][] = [
  ["forgetting", finishForgets],
  ["tidying", tidyVault],
  ["checking memory.md", dropOutdatedFacts],
  ["verifying", verifyNotes],
  ["checking patterns", doubtPatterns],
  ["inception", findPatterns],
  ["sync", autoSync],
  ["updating QMD", refreshQmd],
  ["updating PostgreSQL", updatePostgres],
];

export async function afterCapture(context: Context, workshop: Workshop, drain: Drain): Promise<void> {
  const shift = { context, workshop, projects: [...drain.projects.values()], notes: [...drain.notes] };
  for (const [name, chore] of CHORES) {
    // A shift can take minutes, in which the user may have edited the settings.
    if ((await loadSettings(context.folders)).unreadable) return;
    await attempt(context, name, () => chore(shift));
  }
}
