import type { Context } from "../../config/context.js";
import { cut, plural } from "../../core/text.js";
import { type Cluster, type ClusterStatus, isWanted } from "../../inception/classify-clusters.js";
import { type Plan, planInception, subjectOf } from "../../inception/plan.js";
import { currentPatterns } from "../../inception/read-patterns.js";
import type { Outcome } from "../../inception/synthesize.js";
import type { FinishedRun } from "../../worker/inception-now.js";
import type { Invocation } from "../command.js";
import { promptLines } from "../prompt-lines.js";

interface Options {
  reroute?: boolean;
  dryRun?: boolean;
  showPrompt?: boolean;
  limit?: number;
  redo?: boolean;
}

const LISTED_NOTES = 8;
const TITLE_CHARS = 90;

const STANDINGS: Record<ClusterStatus, string> = {
  new: "new",
  grown: "grown",
  covered: "nothing new",
  "no pattern": "the model saw no pattern",
  retired: "its pattern was archived or deleted",
  forgotten: "its pattern was forgotten",
};

const RESULTS: Record<Outcome["result"], string> = {
  written: "Wrote",
  refreshed: "Refreshed",
  "no pattern": "No pattern in",
  duplicate: "Nothing that a note does not say already in",
  "too few sources": "Too few sources for a pattern in",
  changed: "A note went missing meanwhile from",
};

function reportOf(plan: Plan, run?: FinishedRun) {
  const outcomes = [...(run?.outcomes.values() ?? [])];
  const pathsThatWere = (wanted: Outcome["result"]): string[] =>
    outcomes.flatMap(({ result, path }) => (result === wanted && path ? path : []));
  return {
    dry_run: !run,
    method: plan.method,
    considered: plan.notes.size,
    clustered: plan.clusters.reduce((sum, { notes }) => sum + notes.length, 0),
    clusters: plan.clusters.map((cluster) => ({
      notes: cluster.notes.map(({ path }) => path),
      cohesion: Number(cluster.cohesion.toFixed(3)),
      status: cluster.standing,
      new_notes: cluster.fresh,
      chosen: plan.chosen.includes(cluster),
      pattern: run?.outcomes.get(cluster)?.path ?? cluster.pattern ?? null,
      outcome: run?.outcomes.get(cluster)?.result ?? null,
    })),
    notes: pathsThatWere("written"),
    refreshed: pathsThatWere("refreshed"),
    doubtful: run?.checked.filter(({ reasons }) => reasons.length > 0) ?? [],
    waiting: plan.clusters.filter((cluster) => isWanted(cluster) && !run?.outcomes.has(cluster)).length,
    problem: run?.problem ?? null,
  };
}

type Report = ReturnType<typeof reportOf>;

const summaryOf = ({ clusters, clustered, considered, method }: Report): string =>
  clusters.length === 0
    ? `No clusters among ${plural(considered, "note")}, by ${method}.`
    : `${plural(clusters.length, "cluster")}, with ${clustered} of ${plural(considered, "note")}, by ${method}.`;

function clusterLines({ notes, standing, pattern, fresh }: Cluster, at: number): string[] {
  const isAdded = (path: string): boolean => standing === "grown" && fresh.includes(path);
  const listed = notes.toSorted((a, b) => Number(isAdded(b.path)) - Number(isAdded(a.path))).slice(0, LISTED_NOTES);
  return [
    `${at + 1}. ${plural(notes.length, "note")}: ${STANDINGS[standing]}${pattern ? ` (${pattern})` : ""}`,
    ...listed.map(({ path, title }) => `  ${isAdded(path) ? "+" : " "} ${cut(title, TITLE_CHARS)}  ${path}`),
    ...(notes.length > listed.length ? [`    and ${notes.length - listed.length} more`] : []),
    "",
  ];
}

function outcomeLine([{ notes }, { result, path }]: [Cluster, Outcome]): string {
  const around = `the ${notes.length} notes around "${cut(notes[0]?.title ?? "", TITLE_CHARS)}"`;
  return `  ${RESULTS[result]} ${path ?? around}`;
}

async function promptsFor(context: Context, plan: Plan): Promise<{ system: string; prompt: string }[]> {
  const { patternRequest } = await import("../../agents/inception/request.js");
  const patterns = await currentPatterns(context);
  return plan.chosen
    .map((cluster) => patternRequest(subjectOf(context, plan, cluster, patterns)))
    .map(({ system, prompt }) => ({ system, prompt }));
}

async function preview({ context, options, output }: Invocation<Options>): Promise<void> {
  const plan = await planInception(context, { ...options, watcher: output });
  const report = reportOf(plan);
  const next =
    plan.chosen.length > 0 ? `A run would ask about the first ${plan.chosen.length}.` : "Nothing to ask about.";
  const summary = `${summaryOf(report)} ${next}`;
  if (options.showPrompt) {
    const prompts = await promptsFor(context, plan);
    output.note(summary);
    output.result({ ...report, prompts }, () => promptLines(prompts));
  } else output.result(report, () => [...plan.clusters.flatMap(clusterLines), summary]);
  if (context.settings.inception_dry_run) output.note("inception_dry_run is on, so no run calls a model.");
}

export default async function inception(invocation: Invocation<Options>): Promise<void> {
  const { context, options, output } = invocation;
  if (options.dryRun || options.showPrompt || context.settings.inception_dry_run) return preview(invocation);
  const { inceptionNow } = await import("../../worker/inception-now.js");
  const { plan, run } = await inceptionNow(context, {
    ...options,
    watcher: output,
    onWait: () => output.note("Waiting for the running worker…"),
    onAsked: (done, total) => output.progress("Asking about clusters", done, total),
  });
  const report = reportOf(plan, run);
  const { clusters, waiting, doubtful } = report;
  output.result(report, () => [
    summaryOf(report),
    ...[...run.outcomes].map(outcomeLine),
    ...doubtful.map(({ path, reasons }) => `  Doubtful now: ${path} (${reasons.join("; ")})`),
    clusters.length > 0 && !plan.clusters.some(isWanted) && "None holds anything new, so no model was called.",
    waiting > 0 && `${plural(waiting, "cluster")} left for a later run.`,
  ]);
  for (const warning of [...run.outcomes.values()].flatMap(({ problems = [] }) => problems)) output.note(warning);
  if (run.commitProblem) output.note(run.commitProblem);
  if (run.problem) output.fail(run.problem);
}
