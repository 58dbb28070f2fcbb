import { plural } from "../../core/text.js";
import { chooseBackend } from "../../llm/backend.js";
import { transcriptNamed } from "../../triage/history.js";
import { type CaptureReport, captureNow } from "../../worker/capture-now.js";
import type { Invocation } from "../command.js";
import { promptLines } from "../prompt-lines.js";

interface Options {
  dryRun?: boolean;
  showPrompt?: boolean;
  redo?: boolean;
  force?: boolean;
}

const EXPLANATIONS: Record<string, string> = {
  empty: "Nothing to capture: no prompt, command arguments or edit.",
  "switched off": "Not captured: Memento is, or at the time was, paused or disabled.",
  excluded: "Not captured: it touches a folder in `exclude`.",
  unattended: "Not captured: it ran unattended, and `skip_unattended` is on.",
  "Memento's own": "Not captured: it is Memento's own model call.",
  "not substantial": "A line in the log, and no notes. --force distils it anyway.",
  "nothing new": "Nothing new since it was last captured. --redo distils it again.",
  "already answered": "No model call: it only asked what notes already answer.",
};

function describe(report: CaptureReport, backend: string, isDryRun: boolean): (string | false)[] {
  const lost = { ...report.dropped, duplicate: (report.dropped.duplicate ?? 0) - report.confirmed.length };
  const dropped = Object.entries(lost).flatMap(([reason, count]) => (count > 0 ? `${count} (${reason})` : []));
  const outcome = isDryRun
    ? `Would be distilled by ${backend}.`
    : `${plural(report.notes.length, "note")} by ${backend}`;
  return [
    `Session ${report.session_id} in ${report.project}: ${plural(report.exchanges, "exchange")}, ${plural(report.files_edited.length, "file")} edited`,
    report.damaged_lines > 0 && `Passed over ${plural(report.damaged_lines, "damaged line")}.`,
    `${report.substantial ? "Substantial" : "Not substantial"}: ${report.reasons.join("; ")}`,
    report.skipped ? (EXPLANATIONS[report.skipped] ?? report.skipped) : outcome,
    ...report.notes.map((path) => `  ${path}`),
    ...report.confirmed.map((path) => `Confirmed ${path}`),
    dropped.length > 0 && `Drafts dropped: ${dropped.join(", ")}`,
  ];
}

export default async function capture({
  context,
  args: [file = ""],
  options,
  output,
}: Invocation<Options>): Promise<void> {
  const dryRun = Boolean(options.dryRun || options.showPrompt);
  const prompts: { system: string; prompt: string }[] = [];
  const { queued, ...report } = await captureNow(context, transcriptNamed(context, file), {
    ...options,
    dryRun,
    onWait: () => output.note("Waiting for the running worker…"),
    onRequest: options.showPrompt ? ({ system, prompt }) => void prompts.push({ system, prompt }) : undefined,
  });
  const { name, why } = chooseBackend(context);
  const reason = report.backend === name ? why : "its agent is not in cross_vendor_agents";
  const summary = describe(report, `${report.backend} (${reason})`, dryRun);
  if (options.showPrompt) {
    output.note(summary.filter(Boolean).join("\n"));
    output.result({ ...report, prompts }, () => promptLines(prompts));
  } else output.result(report, () => summary);
  if (report.problem) output[queued ? "fail" : "note"](report.problem);
}
