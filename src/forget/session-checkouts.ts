import type { Context } from "../config/context.js";
import type { Repository } from "../core/repository.js";
import { keepCheckouts, seenCheckouts, sessionsWithCheckouts } from "../queue/session-checkouts.js";
import { markOffSoFar, offUntil } from "../queue/session-marks.js";

/** A session that was opened and never captured is in no ledger, and only its checkouts say whose it was. */
export function forgetSessionCheckouts({ folders }: Context, isForgotten: (checkout: Repository) => boolean): void {
  for (const id of sessionsWithCheckouts(folders)) {
    const seen = seenCheckouts(folders, id);
    const kept = seen.filter((checkout) => !isForgotten(checkout));
    if (kept.length === seen.length) continue;
    // Once its worktree is gone too, a sweep would take the session for another project's and capture it.
    if (kept.length === 0 && offUntil(folders, id) !== Infinity) markOffSoFar(folders, id, undefined);
    keepCheckouts(folders, id, kept);
  }
}
