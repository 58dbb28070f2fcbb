import { replaceNote } from "../../notes/replace.js";
import type { Invocation } from "../command.js";
import { readInputText, reportEdit } from "../editing.js";

export default async function write({
  context,
  args: [name = ""],
  options,
  output,
}: Invocation<{ ifMatch?: string }>): Promise<void> {
  const edited = await replaceNote(context, name, { readText: () => readInputText(output), ifMatch: options.ifMatch });
  reportEdit(output, edited, `Wrote ${edited.path}`);
}
