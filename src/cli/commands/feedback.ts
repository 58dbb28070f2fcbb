import { giveFeedback } from "../../recall/give-feedback.js";
import type { Invocation } from "../command.js";
import { reportEdit } from "../editing.js";

export default async function feedback({ context, args, options, output }: Invocation<{ reason?: string }>) {
  const [name = "", verdict = "", ...words] = args;
  const result = await giveFeedback(context, name, verdict, [options.reason ?? [], words].flat().join(" "));
  reportEdit(output, result, `Marked "${result.title}" as ${result.verdict}. ${result.effect}`);
}
