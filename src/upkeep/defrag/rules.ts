import { plural } from "../../core/text.js";
import { DAY_MS } from "../../core/time.js";

const AFTER_DAYS = { superseded: 14, doubtful: 30, "low-certainty": 60, bugfix: 90 };
const LATELY_DAYS = 30;
const PROTECTING_LINKS = 3;

export type Rule = keyof typeof AFTER_DAYS;

/** The rules go by these facts. Times are in milliseconds. */
export interface Facts {
  type?: string;
  certainty?: number;
  created: number;
  superseded?: { by: string; since: number };
  doubtful?: { why: string; since: number };
  /** This many other notes link to the note. */
  linkedFrom: number;
  recalled?: number;
  confirmed?: number;
  reviewed?: number;
  restored?: number;
}

const daysSince = (time: number, now: number): number => Math.floor((now - time) / DAY_MS);

function ago(time: number, now: number): string {
  const days = daysSince(time, now);
  return days < 1 ? "today" : `${plural(days, "day")} ago`;
}

/** The first rule that would archive the note wins. Restoring a note starts every rule's wait again. */
export function ruleFor(facts: Facts, now: number): { rule: Rule; reason: string } | undefined {
  const { type, certainty, created, superseded, doubtful, restored = -Infinity } = facts;
  const isDue = (rule: Rule, since: number): boolean => daysSince(Math.max(since, restored), now) >= AFTER_DAYS[rule];
  const age = `${daysSince(created, now)} days old`;
  if (superseded && isDue("superseded", superseded.since))
    return { rule: "superseded", reason: `superseded by ${superseded.by} ${ago(superseded.since, now)}` };
  if (doubtful && isDue("doubtful", doubtful.since))
    return { rule: "doubtful", reason: `doubtful for ${daysSince(doubtful.since, now)} days: ${doubtful.why}` };
  if (certainty !== undefined && certainty <= 2 && isDue("low-certainty", created))
    return { rule: "low-certainty", reason: `certainty ${certainty}, ${age}` };
  if (type?.toLowerCase() === "bugfix" && isDue("bugfix", created))
    return { rule: "bugfix", reason: `a bugfix, ${age}` };
  return undefined;
}

/** The result says why the note stays whatever the rules say. It is undefined if nothing protects the note. */
export function protectionOf(facts: Facts, now: number): string | undefined {
  const { certainty = 0, superseded, linkedFrom, created, recalled, confirmed, reviewed, restored } = facts;
  if (certainty >= 4 && !superseded) return `certainty ${certainty}`;
  if (linkedFrom >= PROTECTING_LINKS) return `linked from ${linkedFrom} notes`;
  for (const [event, time] of Object.entries({ written: created, recalled, confirmed, reviewed, restored })) {
    if (time !== undefined && daysSince(time, now) < LATELY_DAYS) return `${event} ${ago(time, now)}`;
  }
  return undefined;
}
