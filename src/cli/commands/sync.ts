import { MementoError } from "../../core/errors.js";
import { oneLine, plural } from "../../core/text.js";
import { isConflictCopy } from "../../search/note-role.js";
import { readSyncStatus } from "../../upkeep/sync/status.js";
import { syncVault } from "../../upkeep/sync/sync.js";
import { attendance } from "../attendance.js";
import type { Invocation } from "../command.js";

/** `review` knows notes only. */
const conflictLine = (copy: string): string =>
  `Edited on both sides; the other version is in ${copy}${isConflictCopy(copy) ? "" : ": keep one of the two files."}`;

export default async function sync({ context, options, output }: Invocation<{ remote?: string }>): Promise<void> {
  const result = await syncVault(context, { remote: options.remote, attendance: attendance() });
  if (!result)
    throw new MementoError(
      "sync",
      "Your edits are committed, but the vault has no remote",
      "Name one with `memento sync --remote URL`.",
    );
  const { remote, committed, pulled, pushed, renamed, conflicts } = result;
  const done = [
    committed.length > 0 && `committed ${plural(committed.length, "edited file")}`,
    pulled.length > 0 && `pulled ${plural(pulled.length, "file")}`,
    pushed > 0 && `pushed ${plural(pushed, "commit")}`,
  ].filter(Boolean);
  output.result(result, () => [
    done.length > 0 ? `Synced with ${remote}: ${done.join(", ")}.` : `Up to date with ${remote}.`,
    ...renamed.map(({ from, to }) => `  ${oneLine(`${from} is now ${to}, to fit the remote's names.`)}`),
    ...conflicts.map((copy) => `  ${oneLine(conflictLine(copy))}`),
    conflicts.some(isConflictCopy) && "`memento review` shows both versions.",
  ]);
  if (output.json) return;
  if (!context.settings.auto_sync) {
    if (options.remote) output.note("To sync in the background: memento config set auto_sync true");
  } else if (context.vault === context.ownVault && !(await readSyncStatus(context)).auto)
    output.note("auto_sync waits until you name the remote: memento sync --remote origin");
}
