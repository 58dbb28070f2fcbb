import { oneLine } from "../../core/text.js";
import { listTrash, restoreNote } from "../../notes/trash.js";
import { idOf } from "../../vault/paths.js";
import type { Invocation } from "../command.js";
import { reportEdit } from "../editing.js";

export default async function restore({ context, args: [name], output }: Invocation): Promise<void> {
  if (name !== undefined) {
    const restored = await restoreNote(context, name);
    return reportEdit(output, restored, `Restored ${restored.path}`);
  }
  const notes = listTrash(context).map(({ path, title }) => ({ id: idOf(path), path, title }));
  output.result(notes, () => notes.map(({ id, title }) => `${oneLine(id)}\t${oneLine(title)}`));
  if (notes.length === 0 && !output.json) output.note("The trash is empty.");
}
