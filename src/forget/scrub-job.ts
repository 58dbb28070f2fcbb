import type { Job } from "../queue/jobs.js";
import type { NoteConfirmation } from "../vault/beliefs.js";
import { sessionsOfItem } from "../vault/open-items.js";
import type { Forgotten } from "../vault/tombstones.js";

/**
 * A job's checked answer loses whatever rests on forgotten words. `copies` holds the times of a fork's forgotten turns.
 */
export function scrubJob({ distillation: work }: Job, forgotten: Forgotten, copies = new Set<number>()): void {
  if (!work) return;
  const isTouched = forgotten.touches(work.sessionId);
  if (isTouched) work.opening = "";
  // A summary is in the model's own words, so one that was made before a forgetting may retell what is gone.
  const isStale = isTouched && (work.askedAt ?? 0) <= forgotten.latest;
  if (isStale) work.summary = undefined;
  if (!work.accepted) return;
  const { openWork } = work.accepted;
  if (isStale) Object.assign(work.accepted, { summary: undefined, openWork: undefined });
  else if (openWork)
    openWork.items = openWork.items.filter(
      (item) =>
        !sessionsOfItem(item).some((id) => forgotten.hasSession(id)) &&
        forgotten.censor(item.text, openWork.time) === item.text,
    );
  const { drafts, confirmations = [] } = work.accepted;
  work.accepted.drafts = drafts.filter((draft) => !copies.has(draft.time ?? 0) && !forgotten.hasDraft(draft, work));
  const isKept = ({ time, quote = "", detail = "" }: NoteConfirmation): boolean =>
    !copies.has(time) && [quote, detail].every((text) => forgotten.censor(text, time) === text);
  work.accepted.confirmations = confirmations.filter(isKept);
  work.accepted.retirements = work.accepted.retirements?.filter(isKept);
}
