import { MementoError } from "../../core/errors.js";
import { oneLine, plural } from "../../core/text.js";
import { isConflictCopy } from "../../search/note-role.js";
import { describeLoss, evictionAdvice, lossAdvice, type Waiting } from "../../sync/losses.js";
import type { FirstPush } from "../../sync/outgoing.js";
import { readSyncStatus } from "../../sync/status.js";
import { type SyncOptions, type SyncResult, syncVault } from "../../sync/sync.js";
import { attendance } from "../attendance.js";
import type { Invocation } from "../command.js";
import { confirm, hasTerminal } from "../confirm.js";
import { AUTO_SYNC_HINT } from "../offer-auto-sync.js";

/** `review` handles only notes. */
const conflictLine = (copy: string): string =>
  `Edited on both sides; the other version is in ${copy}${isConflictCopy(copy) ? "" : ": keep one of the two files."}`;

type Call = Invocation<{ remote?: string; yes?: boolean }>;

/** Notes from outside Memento's folders may be private, so a person at a terminal has the last word. */
async function announce({ context, options, output }: Call, { summary, hasOtherNotes }: FirstPush): Promise<void> {
  output.note(summary);
  const isAsked = hasOtherNotes && !options.yes && hasTerminal() && context.vault === context.ownVault;
  if (!isAsked || (await confirm("Send them?"))) return;
  throw new MementoError("sync", "Nothing was pushed", "`memento doctor` says how to hold notes back.");
}

/** In a terminal, a mass deletion is put to the user, and a second sync passes it on. */
async function syncAsking(call: Call): Promise<{ result: SyncResult | undefined; waiting?: Waiting }> {
  const { context, options } = call;
  let waiting: Waiting | undefined;
  const run = (more: Partial<SyncOptions>) =>
    syncVault(context, {
      attendance: attendance(),
      onFirstPush: (push) => announce(call, push),
      onWaiting: (found) => {
        waiting = found;
      },
      ...more,
    });
  const first = await run({ remote: options.remote, isConfirmed: options.yes });
  const loss = first && waiting && describeLoss(waiting);
  if (!loss || !(await confirm(`${loss}. Do the same on every machine?`, false))) return { result: first, waiting };
  const second = await run({ isConfirmed: true });
  const result = second && {
    ...second,
    committed: [...first.committed, ...second.committed],
    pulled: [...first.pulled, ...second.pulled],
    conflicts: [...first.conflicts, ...second.conflicts],
    renamed: [...first.renamed, ...second.renamed],
    pushed: first.pushed + second.pushed,
  };
  return { result, waiting };
}

export default async function sync(call: Call): Promise<void> {
  const { context, options, output } = call;
  const { result, waiting } = await syncAsking(call);
  const [eviction, loss] = waiting ? [evictionAdvice(waiting), lossAdvice(context, waiting)] : [];
  if (eviction) output.note(eviction);
  if (loss) output.fail(loss);
  if (!result)
    throw new MementoError(
      "sync",
      `Your ${loss ? "other " : ""}edits are committed, but the vault has no remote`,
      "Name one with `memento sync --remote URL`.",
    );
  const { remote, committed, pulled, pushed, renamed, conflicts } = result;
  const done = [
    committed.length > 0 && `committed ${plural(committed.length, "edited file")}`,
    pulled.length > 0 && `pulled ${plural(pulled.length, "file")}`,
    pushed > 0 && `pushed ${plural(pushed, "commit")}`,
  ].filter(Boolean);
  output.result(result, () => [
    done.length > 0
      ? `Synced with ${remote}: ${done.join(", ")}.`
      : `${loss ? "Otherwise up" : "Up"} to date with ${remote}.`,
    ...renamed.map(({ from, to }) => `  ${oneLine(`${from} is now ${to}, to fit the remote's names.`)}`),
    ...conflicts.map((copy) => `  ${oneLine(conflictLine(copy))}`),
    conflicts.some(isConflictCopy) && "`memento review` shows both versions.",
  ]);
  if (output.json) return;
  if (!context.settings.auto_sync) {
    if (options.remote) output.note(AUTO_SYNC_HINT);
  } else if (context.vault === context.ownVault && !(await readSyncStatus(context)).auto)
    output.note("auto_sync waits until you name the remote: memento sync --remote origin");
}
