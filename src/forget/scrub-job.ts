import type { Job } from "../queue/jobs.js";
import type { Forgotten } from "../vault/tombstones.js";

/**
 * A job's checked answer loses whatever rests on forgotten words. `copies` holds the times of a fork's forgotten turns.
 */
export function scrubJob({ distillation: work }: Job, forgotten: Forgotten, copies = new Set<number>()): void {
  if (!work) return;
  if (forgotten.touches(work.sessionId)) work.opening = "";
  if (!work.accepted) return;
  const { drafts, confirmations = [] } = work.accepted;
  work.accepted.drafts = drafts.filter((draft) => !copies.has(draft.time ?? 0) && !forgotten.hasDraft(draft, work));
  work.accepted.confirmations = confirmations.filter(
    ({ time, quote = "" }) => !copies.has(time) && forgotten.censor(quote, time) === quote,
  );
}
