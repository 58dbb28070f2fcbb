import { printable } from "../../core/text.js";
import { withoutHiddenLinks } from "../../notes/agent-access.js";
import { withDayNames } from "../../notes/day-names.js";
import { openNote, vaultHolding } from "../../notes/open-note.js";
import type { Invocation } from "../command.js";

export default async function cat({ context, args: [name = ""], output }: Invocation): Promise<void> {
  const note = withoutHiddenLinks(vaultHolding(context, name))(
    await withDayNames(context, name, (found) => openNote(context, found)),
  );
  // A pipe gets the text exactly, so that it can be written back.
  if (output.json || process.stdout.isTTY) output.result(note, () => [printable(note.text).trimEnd()]);
  else process.stdout.write(note.text);
}
