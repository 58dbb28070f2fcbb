import { printable } from "../../core/text.js";
import { refuseExcludedLog, withoutHiddenLinks } from "../../notes/agent-access.js";
import { withDayNames } from "../../notes/day-names.js";
import { openNote, vaultHolding } from "../../notes/open-note.js";
import type { Invocation } from "../command.js";
import { warningLine } from "../note-lines.js";

export default async function cat({ context, args: [name = ""], output }: Invocation): Promise<void> {
  const note = withoutHiddenLinks(vaultHolding(context, name))(
    await withDayNames(context, name, (found) => openNote(context, found)),
  );
  await refuseExcludedLog(context, note);
  if (note.warning && !output.json) output.note(warningLine(note.warning));
  // A pipe gets the text exactly, so that it can be written back.
  if (output.json || process.stdout.isTTY) output.result(note, () => [printable(note.text).trimEnd()]);
  else process.stdout.write(note.text);
}
