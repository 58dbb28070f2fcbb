import { oneLine } from "../../core/text.js";
import { localClock, localDay } from "../../core/time.js";
import { loggedCalls } from "../../habits/log-lines.js";
import { readAudit } from "../../recall/audit-log.js";
import { describeReason } from "../../recall/explain.js";
import type { Invocation } from "../command.js";

const stampOf = (at: string): string => `${localDay(Date.parse(at))} ${localClock(Date.parse(at))}`;

export default function log({ context, options, output }: Invocation<{ limit: number; session?: string }>): void {
  const isWanted = ({ session }: { session?: string }): boolean =>
    !options.session || session?.startsWith(options.session) === true;
  const entries = readAudit(context.folders).filter(isWanted).slice(-options.limit);
  const recalls = entries.map(({ at, hook, action, reason, about, notes }) => {
    const outcome = action === "inject" ? output.style("green", "inject ") : output.style("dim", "abstain");
    const shown = action === "inject" ? notes.filter(({ verdict }) => verdict === "injected") : notes.slice(0, 1);
    const lines = [
      `${stampOf(at)}  ${outcome}  ${hook}${about ? ` "${about}"` : ""}: ${describeReason(reason)}`,
      ...shown.map(({ path, confidence }) => `    ${confidence?.toFixed(2) ?? "    "}  ${oneLine(path)}`),
    ];
    return { at, lines };
  });
  const calls = loggedCalls(context.folders)
    .filter(isWanted)
    .map(({ at, outcome, notes }) => ({
      at,
      lines: [`${stampOf(at)}  habits   ${outcome}`, ...notes.map((path) => `          ${path}`)],
    }));
  // Programs expect only recall's entries in the JSON.
  output.result(entries, () =>
    [...recalls, ...calls]
      .sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
      .slice(-options.limit)
      .flatMap(({ lines }) => lines),
  );
  if (entries.length === 0 && !output.json) output.note("Recall has logged nothing yet.");
}
