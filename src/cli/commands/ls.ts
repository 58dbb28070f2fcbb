import { listNotes } from "../../notes/list.js";
import type { Invocation } from "../command.js";
import { type FilterOptions, selectionOf } from "../filter-options.js";
import { listLines } from "../note-lines.js";

export default async function ls({
  context,
  options,
  output,
}: Invocation<FilterOptions & { limit?: number }>): Promise<void> {
  const notes = await listNotes(context, selectionOf(context, options), options.limit);
  output.result(notes, () => listLines(notes, output));
  if (notes.length === 0 && !output.json) output.note("No note matches.");
}
