import { existsSync } from "node:fs";
import type { Context } from "../../config/context.js";
import { isPaused } from "../../config/off-switches.js";
import { isWaiting, MINUTE_MS } from "../../core/time.js";
import { checkPatterns } from "../../inception/check-patterns.js";
import { eligibleNotes } from "../../inception/classify-clusters.js";
import { methodFor } from "../../inception/cluster/topics.js";
import { noteKey, readHistory } from "../../inception/history.js";
import { planInception } from "../../inception/plan.js";
import { readPatterns } from "../../inception/read-patterns.js";
import { runInception } from "../../inception/run.js";
import { capReached } from "../../llm/daily-cap.js";
import { isDue, listJobs } from "../../queue/jobs.js";
import { withFreshIndex, withWorkersIndex } from "../../search/fresh-index.js";
import { embedFew } from "../../semantic/keep-embedded.js";
import { commitPending } from "../../vault/commit.js";
import { isMementoVault } from "../../vault/identity.js";
import type { TaskContext } from "./task.js";

/** No failed run is put off for longer. */
const LONGEST_WAIT_MS = 60 * MINUTE_MS;

const mayTend = (context: Context): boolean =>
  existsSync(context.vault) && isMementoVault(context) && !isPaused(context.folders);

/** This task needs no model, so it runs whether or not inception is enabled. */
export async function doubtPatterns({ context }: TaskContext): Promise<void> {
  if (!mayTend(context)) return;
  const patterns = await withWorkersIndex(context, (index) => readPatterns(context.vault, index));
  if (patterns.length > 0 && (await checkPatterns(context)).length > 0) await commitPending(context);
}

function hasEnoughNewNotes(context: Context): Promise<boolean> {
  const seen = new Set(readHistory(context).seen);
  return withFreshIndex(context, async (index) => {
    const unseen = eligibleNotes(context, index).filter(({ path }) => !seen.has(noteKey(path)));
    if (unseen.length < Math.max(1, context.settings.inception_threshold)) return false;
    // A long backlog is embedded once the worker's lock is free, and the next run goes on from there.
    return methodFor(context) === "tf-idf" || (await embedFew(context, index)) === 0;
  });
}

export async function findPatterns({ context, resources: { ledger } }: TaskContext): Promise<void> {
  const { settings, folders } = context;
  if (!settings.inception_enabled || settings.inception_dry_run || !mayTend(context)) return;
  const mustWait = capReached(ledger, settings) || isWaiting(readHistory(context).setback?.notBefore, LONGEST_WAIT_MS);
  // Sessions come first, for the worker's time and for the day's calls.
  const shouldStop = (): boolean => isPaused(folders) || listJobs(folders).some((job) => isDue(job));
  if (mustWait || shouldStop() || !(await hasEnoughNewNotes(context))) return;
  await runInception(context, ledger, await planInception(context), { shouldStop });
  await commitPending(context);
}
