import type { Context } from "../config/context.js";
import { errorCode } from "../core/errors.js";
import { problemText } from "../core/problem-text.js";
import { MINUTE_MS } from "../core/time.js";
import { askWithinCaps } from "../llm/daily-cap.js";
import { WILL_RETRY } from "../llm/model.js";
import { refreshForHooks } from "../notes/edit.js";
import { logActivity } from "../queue/activity-log.js";
import type { Ledger } from "../queue/ledger.js";
import type { Cluster } from "./classify-clusters.js";
import { noteKey, updateHistory } from "./history.js";
import { patternModels, type Routing } from "./pattern-models.js";
import type { Plan } from "./plan.js";
import { finishInterruptedWrite, type Outcome, synthesize } from "./synthesize.js";

/** One cluster that the model chokes on must not hold up the rest, and an outage must not cost a call for each. */
const FAILURES_IN_A_ROW = 2;
const BACK_OFF_MS = 60 * MINUTE_MS;

export interface RunOptions extends Routing {
  onAsked?(done: number, total: number): void;
  /** This is asked before each call. */
  shouldStop?(): boolean;
}

export interface Run {
  outcomes: Map<Cluster, Outcome>;
  /** This says why some clusters have no answer. */
  problem?: string;
  isCapped?: boolean;
}

/**
 * The model is asked about the plan's chosen clusters, one at a time. The caller holds the worker's lock, and commits.
 */
export async function runInception(
  context: Context,
  ledger: Ledger,
  plan: Plan,
  options: RunOptions = {},
): Promise<Run> {
  await finishInterruptedWrite(context);
  const run: Run = { outcomes: new Map() };
  const modelFor = patternModels(context, options);
  let failures = 0;
  for (const [done, cluster] of plan.chosen.entries()) {
    if (options.shouldStop?.()) break;
    try {
      const outcome = await synthesize(context, plan, cluster, async (request, subject) =>
        askWithinCaps(await modelFor(subject), request, ledger, context.settings),
      );
      run.outcomes.set(cluster, outcome);
      failures = 0;
    } catch (error) {
      run.problem = problemText(error)
        .replace(WILL_RETRY, "Run `memento inception` to try again.")
        .replace("Jobs wait", "Patterns wait");
      run.isCapped = errorCode(error) === "daily-cap";
      if (errorCode(error) === "other-route") continue;
      if (errorCode(error) !== "model" || ++failures >= FAILURES_IN_A_ROW) break;
    }
    options.onAsked?.(done + 1, plan.chosen.length);
  }
  await refreshForHooks(context);
  remember(context, plan, run);
  return run;
}

/** A run that was cut short leaves its notes new, so that the worker takes it up again. */
function remember(context: Context, plan: Plan, { outcomes, problem, isCapped }: Run): void {
  const setback = problem && !isCapped ? { problem, notBefore: Date.now() + BACK_OFF_MS } : undefined;
  const isFinished = outcomes.size === plan.chosen.length;
  updateHistory(context, { setback, ...(isFinished && { seen: [...plan.notes].map(noteKey) }) });
  const notes = [...outcomes.values()].flatMap(({ path }) => path ?? []);
  if (plan.chosen.length > 0) logActivity(context.folders, "inception", { asked: outcomes.size, notes, problem });
}
