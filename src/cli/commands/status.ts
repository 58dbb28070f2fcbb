import { shortenPath } from "../../config/folders.js";
import { cut, oneLine, plural } from "../../core/text.js";
import { readableStamp } from "../../core/time.js";
import { dollars } from "../../llm/prices.js";
import { readStatus, type Status } from "../../setup/status.js";
import { describeSync } from "../../sync/status.js";
import type { Invocation } from "../command.js";

const BARS = "▂▃▄▅▆▇█";
const LISTED_CAUSES = 5;

function sparkline(counts: number[]): string {
  const most = Math.max(...counts);
  return counts.map((count) => (count === 0 ? "▁" : BARS.charAt(Math.ceil((count / most) * BARS.length) - 1))).join("");
}

function problemLines({
  failures,
  plugin_problem,
  commit_problem,
  inception_problem,
  triggers_problem,
  habits_problem,
  postgres_problem,
  sync,
  team_sync,
  settings_problems,
}: Status): string[] {
  const causes = [...new Set(failures.map(({ cause }) => cause))].slice(0, LISTED_CAUSES).map((cause) => {
    const jobs = failures.filter((failure) => failure.cause === cause);
    const [nextTry] = jobs.flatMap((job) => job.next_try ?? []).sort();
    return `${plural(jobs.length, "job")} ${nextTry ? `deferred until ${readableStamp(nextTry)}` : "failed"}: ${cause}`;
  });
  const syncProblems = [
    ...(sync.problem ? [`Sync waits: ${sync.problem}`] : []),
    ...team_sync.flatMap(({ name, problem }) => (problem ? `Sync of ${name} waits: ${problem}` : [])),
  ];
  return [
    ...causes,
    ...[plugin_problem, commit_problem, inception_problem, triggers_problem, habits_problem, postgres_problem].filter(
      (problem) => problem !== null,
    ),
    ...syncProblems,
    ...settings_problems,
  ];
}

function captureLine({ date, project, asked, outcome, notes, dropped }: Status["last_captures"][number]): string {
  const result =
    notes > 0 || outcome === "distilled"
      ? plural(notes, "note") + (dropped > 0 ? `, ${dropped} dropped` : "")
      : outcome;
  return `  ${readableStamp(date)}  ${project}  ${cut(asked, 50)} (${result})`;
}

function recallRows({ starts, prompts, tools, spoke, chars, feedback }: Status["recall"]): [string, string][] {
  // The launcher passes over most tool calls unlogged, so their total is not known.
  const where = `${prompts.spoke} of ${plural(prompts.calls, "prompt")}, at ${plural(tools.spoke, "tool call")} and at ${plural(starts.spoke, "session start")}`;
  const verdicts = `${feedback.helpful} helpful, ${feedback.noise} noise, ${feedback.wrong} wrong`;
  const byAgent = feedback.by_agent > 0 ? ` (${feedback.by_agent} given by an agent)` : "";
  const cost = `${chars.toLocaleString("en")} characters of context, ${starts.chars.toLocaleString("en")} of them at session starts`;
  const hasVerdicts = feedback.helpful + feedback.noise + feedback.wrong > 0;
  const rows: [string, string][] = [["Recall", spoke + prompts.calls > 0 ? `spoke at ${where}` : "nothing in 30 days"]];
  if (spoke > 0) rows.push(["", `added ${cost}`]);
  if (spoke > 0 || hasVerdicts)
    rows.push(["Feedback", hasVerdicts ? verdicts + byAgent : "none: see `memento feedback --help`"]);
  return rows;
}

const givenLine = ({ path, title, times }: Status["recall"]["most_given"][number]): string =>
  `  ${String(times).padStart(3)}×  ${cut(oneLine(title ?? path), 70)}`;

export default async function status({ context, output }: Invocation): Promise<void> {
  const report = await readStatus(context);
  const { spend, queue, activity, last_captures, recall } = report;
  const row = (label: string, text: string): string => `${output.style("bold", label.padEnd(9))} ${text}`;
  const counts = activity.map(({ sessions }) => sessions);
  const problems = problemLines(report);
  const contents = report.vault_exists ? plural(report.notes, "note") : "missing: run `memento install`";
  output.result(report, () => [
    row(
      "Vault",
      `${shortenPath(report.vault, context.folders.home)} (${contents}${report.uncommitted > 0 ? `, ${plural(report.uncommitted, "file")} to commit` : ""})`,
    ),
    report.off && row("Capture", output.style("yellow", report.off)),
    report.plugin && row("Plugin", report.plugin),
    report.sync.remote && row("Sync", describeSync(report.sync)),
    row("Back end", `${report.backend} (${report.backend_reason})`),
    row("Paid by", report.payer),
    report.inception_backend &&
      row("Inception", `${report.inception_backend.name}, paid by ${report.inception_backend.payer}`),
    row(
      "Today",
      `${spend.calls} of ${spend.call_limit} model calls, ${dollars(spend.usd)} of ${dollars(spend.usd_limit)}`,
    ),
    row(
      "Queue",
      `${queue.pending} pending, ${queue.failed} failed${report.worker_running ? "; the worker is running" : ""}`,
    ),
    report.habits &&
      row(
        "Habits",
        `${report.habits.notes} learned from ${plural(report.habits.sessions, "session")} on ${readableStamp(report.habits.date)}`,
      ),
    row(
      "30 days",
      `${sparkline(counts)}  ${plural(
        counts.reduce((sum, count) => sum + count),
        "session",
      )}`,
    ),
    ...recallRows(recall).map(([label, text]) => row(label, text)),
    ...(problems.length > 0 ? ["", output.style("red", "Problems"), ...problems.map((line) => `  ${line}`)] : []),
    ...(last_captures.length > 0 ? ["", output.style("bold", "Last captures"), ...last_captures.map(captureLine)] : []),
    ...(recall.most_given.length > 0
      ? ["", output.style("bold", "Most recalled"), ...recall.most_given.map(givenLine)]
      : []),
  ]);
}
