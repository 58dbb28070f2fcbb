import { pauseCapture } from "../../triage/paused-spans.js";
import type { Invocation } from "../command.js";

export default function pause({ context, output }: Invocation): void {
  const changed = pauseCapture(context);
  output.result({ paused: true }, () => [
    changed
      ? "Paused. Nothing said from now until `memento resume` is captured, and nothing is recalled."
      : "Already paused.",
  ]);
}
