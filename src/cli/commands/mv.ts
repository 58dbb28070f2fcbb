import { plural } from "../../core/text.js";
import { moveNote } from "../../notes/move.js";
import type { Invocation } from "../command.js";
import { reportEdit } from "../editing.js";

export default async function mv({ context, args: [name = "", to = ""], output }: Invocation): Promise<void> {
  const { problems, ...moved } = await moveNote(context, name, to);
  const links = moved.relinked.length > 0 ? `, and rewrote links in ${plural(moved.relinked.length, "note")}` : "";
  reportEdit(output, moved, `Moved ${moved.from} to ${moved.path}${links}`);
  for (const problem of problems) output.fail(problem);
}
