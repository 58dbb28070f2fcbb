import type { Context } from "../config/context.js";
import { readClock } from "../queue/clock.js";
import { formatTombstone, readTombstones, tombstonePath } from "../vault/tombstones.js";
import { writeVault } from "../vault/writer.js";

/** A tombstone covers all that is said before its time, so one from a clock that was ahead would swallow new sessions. */
export async function redateFutureTombstones(context: Context): Promise<void> {
  const { corrected } = readClock(context.folders);
  const redated = readTombstones(context.vault).flatMap((tombstone) => {
    const time = corrected(tombstone.time);
    return time === undefined ? [] : { ...tombstone, time };
  });
  if (redated.length === 0) return;
  await writeVault(context, (writer) => {
    writer.describe("Correct the date of a forgetting");
    for (const tombstone of redated) writer.update(tombstonePath(tombstone.id), () => formatTombstone(tombstone));
  });
}
