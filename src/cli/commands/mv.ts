import { isRunByAgent } from "../../config/context.js";
import { plural } from "../../core/text.js";
import { editVault } from "../../notes/edit.js";
import { moveNote } from "../../notes/move.js";
import { isStandingFile, withAgentTag } from "../../vault/standing-files.js";
import type { Invocation } from "../command.js";
import { reportEdit } from "../editing.js";

export default async function mv({ context, args: [name = "", to = ""], output }: Invocation): Promise<void> {
  const { problems, ...moved } = await moveNote(context, name, to);
  if (isRunByAgent(context) && isStandingFile(context, moved.path)) {
    await editVault(context, (writer) => {
      writer.describe(`Tag ${moved.path} as an agent's`);
      writer.update(moved.path, (text) => text && withAgentTag(context, moved.path, text));
      return {};
    });
  }
  const links = moved.relinked.length > 0 ? `, and rewrote links in ${plural(moved.relinked.length, "note")}` : "";
  reportEdit(output, moved, `Moved ${moved.from} to ${moved.path}${links}`);
  for (const problem of problems) output.fail(problem);
}
