import { oneLine } from "../../core/text.js";
import { localClock, localDay } from "../../core/time.js";
import { readAudit } from "../../recall/audit-log.js";
import { describeReason } from "../../recall/explain.js";
import type { Invocation } from "../command.js";

export default function log({ context, options, output }: Invocation<{ limit: number; session?: string }>): void {
  const entries = readAudit(context.folders)
    .filter(({ session }) => !options.session || session?.startsWith(options.session))
    .slice(-options.limit);
  output.result(entries, () =>
    entries.flatMap(({ at, hook, action, reason, about, notes }) => {
      const time = Date.parse(at);
      const outcome = action === "inject" ? output.style("green", "inject ") : output.style("dim", "abstain");
      const shown = action === "inject" ? notes.filter(({ verdict }) => verdict === "injected") : notes.slice(0, 1);
      return [
        `${localDay(time)} ${localClock(time)}  ${outcome}  ${hook}${about ? ` "${about}"` : ""}: ${describeReason(reason)}`,
        ...shown.map(({ path, confidence }) => `    ${confidence?.toFixed(2) ?? "    "}  ${oneLine(path)}`),
      ];
    }),
  );
  if (entries.length === 0 && !output.json) output.note("Recall has logged nothing yet.");
}
