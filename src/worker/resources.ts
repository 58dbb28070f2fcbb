import type { Context } from "../config/context.js";
import { dropFuturePauses } from "../config/off-switches.js";
import { MINUTE_MS, steadyNow } from "../core/time.js";
import { noteClock } from "../queue/clock.js";
import { Ledger } from "../queue/ledger.js";
import { type NoteIndex, openIndex } from "../search/note-index.js";
import { loggedByMementoVault } from "../triage/memento-vault-log.js";

/** A full refresh looks at every note, so a long run of jobs shares one for this long. */
const INDEX_FRESH_MS = MINUTE_MS / 6;

/** Jobs share these resources while one process works through them. Indexes and logs are opened when first needed. */
export class WorkerResources {
  readonly ledger: Ledger;
  private readonly indexes = new Map<string, { index: NoteIndex; refreshedAt: number }>();
  private readonly earlierLogs = new Map<string, Map<string, number>>();

  constructor(context: Context) {
    if (!noteClock(context.folders).isDoubted) dropFuturePauses(context.folders);
    this.ledger = new Ledger(context.folders);
  }

  index(context: Context, maxAgeMs = INDEX_FRESH_MS): NoteIndex {
    const entry = this.indexes.get(context.vault) ?? { index: openIndex(context), refreshedAt: -Infinity };
    this.indexes.set(context.vault, entry);
    if (steadyNow() - entry.refreshedAt >= maxAgeMs) {
      entry.index.refresh();
      entry.refreshedAt = steadyNow();
    }
    return entry.index;
  }

  loggedByMementoVault(vault: string): Map<string, number> {
    const logged = this.earlierLogs.get(vault) ?? loggedByMementoVault(vault);
    this.earlierLogs.set(vault, logged);
    return logged;
  }

  close(): void {
    for (const { index } of this.indexes.values()) index.close();
    this.ledger.close();
  }
}
