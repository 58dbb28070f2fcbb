import { leftOutRemark } from "../../notes/agent-access.js";
import { listAsJson, listHeadings } from "../../notes/list.js";
import type { Invocation } from "../command.js";
import { type FilterOptions, selectionOf } from "../filter-options.js";
import { listLines } from "../note-lines.js";

export default async function ls({
  context,
  options,
  output,
}: Invocation<FilterOptions & { limit?: number }>): Promise<void> {
  const selection = selectionOf(context, options);
  const remark = leftOutRemark(context);
  if (remark) output.note(remark);
  if (output.json) {
    process.stdout.write(`${await listAsJson(context, selection, options.limit)}\n`);
    return;
  }
  const notes = await listHeadings(context, selection, options.limit);
  output.result(notes, () => listLines(notes, output));
  if (notes.length === 0) output.note("No note matches.");
}
