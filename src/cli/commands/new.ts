import { isRunByAgent } from "../../config/context.js";
import { createNote } from "../../notes/create.js";
import type { Invocation } from "../command.js";
import { readInputText, reportEdit } from "../editing.js";

interface Options {
  tag?: string[];
  stdin?: boolean;
  folder?: string;
  duplicate?: boolean;
}

export default async function create({
  context,
  args: [title = ""],
  options,
  output,
}: Invocation<Options>): Promise<void> {
  const created = await createNote(context, {
    title,
    text: options.stdin ? await readInputText(output) : "",
    tags: (options.tag ?? []).flatMap((tags) => tags.split(",")),
    folder: options.folder,
    byAgent: isRunByAgent(context),
    allowDuplicate: options.duplicate === true,
  });
  reportEdit(output, created, `Created ${created.path}`);
}
