import { shortenPath } from "../../config/folders.js";
import { oneLine, printable, shellWord } from "../../core/text.js";
import { promoteNote } from "../../sync/promote/promote.js";
import { attendance } from "../attendance.js";
import type { Invocation } from "../command.js";

interface Options {
  to: string;
  withEvidence?: boolean;
  dryRun?: boolean;
}

const VERBS = { created: "Copied", updated: "Updated", unchanged: "No change to" };

export default async function promote({
  context,
  args: [name = ""],
  options,
  output,
}: Invocation<Options>): Promise<void> {
  const { to, withEvidence = false, dryRun = false } = options;
  const result = await promoteNote(context, name, { to, withEvidence, dryRun, attendance: attendance() });
  const { path, outcome, conflict, synced, problem } = result;
  const folder = shortenPath(result.vault, context.folders.home);
  output.result({ ...result, dry_run: dryRun }, () =>
    dryRun
      ? [printable(result.text).trimEnd()]
      : [
          oneLine(
            `${VERBS[outcome]} ${path} ${outcome === "created" ? "to" : "in"} ${result.to}${synced ? ", and synced it" : ""}.`,
          ),
          conflict && oneLine(`A teammate had edited it; their version is in ${conflict}`),
        ],
  );
  if (dryRun) output.note(`Dry run: this would be ${path} in ${folder}.`);
  else if (problem) output.fail(`The copy waits for \`memento sync --dir ${shellWord(result.vault)}\`. ${problem}`);
  else if (!synced)
    output.note(
      `Nothing was pushed. Push it yourself, or name a remote: memento sync --dir ${shellWord(result.vault)} --remote URL`,
    );
}
