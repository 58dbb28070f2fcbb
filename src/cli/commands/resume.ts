import { listJobIds } from "../../queue/jobs.js";
import { wakeWorker } from "../../queue/worker-process.js";
import { resumeCapture } from "../../triage/paused-spans.js";
import type { Invocation } from "../command.js";

export default function resume({ context, output }: Invocation): void {
  const changed = resumeCapture(context);
  if (changed && listJobIds(context.folders).length > 0) wakeWorker(context);
  output.result({ paused: false }, () => [changed ? "Resumed." : "Memento was not paused."]);
}
