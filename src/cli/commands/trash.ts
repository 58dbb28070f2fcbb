import { oneLine, shellWord } from "../../core/text.js";
import { trashNote } from "../../notes/trash.js";
import { followLostSuccessors } from "../../upkeep/review/lost-successors.js";
import { idOf } from "../../vault/paths.js";
import type { Invocation } from "../command.js";
import { reportEdit } from "../editing.js";

export default async function trash({
  context,
  args: [name = ""],
  options,
  output,
}: Invocation<{ dir?: string }>): Promise<void> {
  const trashed = await trashNote(context, name);
  const undo = `memento restore ${shellWord(idOf(trashed.path))}${options.dir ? ` --dir ${shellWord(options.dir)}` : ""}`;
  reportEdit(output, trashed, `Trashed ${trashed.path}. To undo: ${undo}`);
  for (const path of await followLostSuccessors(context))
    output.note(`${oneLine(path)} is no longer superseded, and doubtful until you keep it in review.`);
}
