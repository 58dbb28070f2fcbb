import { MementoError } from "../../core/errors.js";
import { appendToNote } from "../../notes/append.js";
import type { Invocation } from "../command.js";
import { readInputText, reportEdit } from "../editing.js";

export default async function append({
  context,
  args: [name = "", text],
  options,
  output,
}: Invocation<{ heading?: string; stdin?: boolean }>): Promise<void> {
  if ((text === undefined) !== (options.stdin === true))
    throw new MementoError("bad-input", "`append` takes one text", "Give it as an argument, or with --stdin.");
  const edited = await appendToNote(context, name, text ?? (await readInputText(output)), options.heading);
  reportEdit(output, edited, `Appended to ${edited.path}`);
}
