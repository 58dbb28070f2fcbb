import { type Context, isRunByAgent } from "../../config/context.js";
import { MementoError } from "../../core/errors.js";
import { localClock, localDay, startOfDay } from "../../core/time.js";
import { startOf } from "../../notes/selection.js";
import { withFreshIndex } from "../../search/fresh-index.js";
import { projectOfNote } from "../../vault/project.js";
import { readTimeline, type TimelineEntry } from "./timeline.js";

/** `since` and `until` are what `startOf` reads, and `project` is a name or the absolute path of a checkout. */
export interface TimelineSelection {
  since: string;
  until?: string;
  project?: string;
}

/** Whole days count, unless `since` is in hours. */
export async function selectTimeline(context: Context, selection: TimelineSelection): Promise<TimelineEntry[]> {
  const { since, until, project } = selection;
  const now = Date.now();
  const start = startOf(since, now);
  // A machine in another time zone may have logged tomorrow already. A later day comes from a wrong clock.
  const [first, last] = [localDay(start), localDay(until ? startOf(until, now, "last") : startOfDay(now, 1))];
  if (until && last < first)
    throw new MementoError(
      "bad-input",
      `The period would end on ${last}, before it starts on ${first}`,
      "Give an earlier `since`.",
    );
  const query = { first, last, project: project && projectOfNote(context, project), forModel: isRunByAgent(context) };
  const entries = await withFreshIndex(context, (database) => readTimeline(context, database, query));
  const earliest = /\d ?h/i.test(since) ? localClock(start) : "";
  return entries.filter(({ day, time }) => day > first || time === "" || time >= earliest);
}
