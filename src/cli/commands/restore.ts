import { oneLine } from "../../core/text.js";
import { applyTombstones } from "../../forget/apply.js";
import { listTrash } from "../../notes/trash.js";
import { listArchive, restoreNote } from "../../upkeep/restore.js";
import { followLostSuccessors } from "../../upkeep/review/lost-successors.js";
import { idOf } from "../../vault/paths.js";
import type { Invocation } from "../command.js";
import { reportEdit } from "../editing.js";

export default async function restore({
  context,
  args: [name],
  options: { archived },
  output,
}: Invocation<{ archived?: boolean }>): Promise<void> {
  if (name !== undefined) {
    // A plain `git pull` can put a forgotten note back into the trash or the archive.
    await applyTombstones(context);
    const { problems = [], ...restored } = await restoreNote(context, name, archived);
    await followLostSuccessors(context);
    reportEdit(output, restored, `Restored ${restored.path}`);
    for (const problem of problems) output.fail(problem);
    return;
  }
  const notes = archived
    ? listArchive(context).map(({ archived: path, title }) => ({ id: idOf(path), path, title }))
    : listTrash(context).map(({ path, title }) => ({ id: idOf(path), path, title }));
  output.result(notes, () => notes.map(({ id, title }) => `${oneLine(id)}\t${oneLine(title)}`));
  if (notes.length === 0 && !output.json) output.note(`The ${archived ? "archive" : "trash"} is empty.`);
}
