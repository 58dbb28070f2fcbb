import { setPaused } from "../../config/off-switches.js";
import { listJobIds } from "../../queue/jobs.js";
import { wakeWorker } from "../../queue/worker-process.js";
import type { Invocation } from "../command.js";

export default function resume({ context, output }: Invocation): void {
  const changed = setPaused(context.folders, false);
  if (changed && listJobIds(context.folders).length > 0) wakeWorker(context);
  output.result({ paused: false }, () => [changed ? "Resumed." : "Memento was not paused."]);
}
