import { DAY_MS, startOfDay, WEEKDAYS } from "../core/time.js";
import { readDate } from "./dates.js";

const COUNTS: Record<string, number> = { two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, couple: 2, few: 4 };
const UNIT_DAYS: Record<string, number> = { day: 1, week: 7, month: 30, sprint: 14 };
const COUNT = `(?:\\d{1,3}|${Object.keys(COUNTS).join("|")})`;
const MONTHS = "january february march april may june july august september october november december".split(" ");

/** This pattern matches the English names of periods, in lower case. */
export const NAMED_PERIOD = [
  "yesterday(?: morning| afternoon| evening| and today)?|last night|today|this (?:morning|afternoon|week|month)",
  `(?:last |this past )?(?:${WEEKDAYS.join("|").toLowerCase()})`,
  `(?:the |this |these )?(?:last|past|previous) (?:${COUNT}(?: of)? )?(?:day|week|month|sprint)s?`,
  `(?:a )?${COUNT}(?: of)? days ago|the weekend`,
  ...MONTHS,
].join("|");

/** The days are counted from today. Weeks begin on Monday, and a month is the latest of its name. */
export function daysOf(phrase: string, now: number): [first: number, last: number] {
  const date = new Date(now);
  const sinceMonday = (date.getDay() + 6) % 7;
  const weekday = WEEKDAYS.findIndex((name) => phrase.endsWith(name.toLowerCase()));
  const one = (day: number): [number, number] => [day, day];
  const dayAt = (time: number): number => Math.min(0, Math.round((time - startOfDay(now)) / DAY_MS));
  const named = /^\d{4}-/.test(phrase) && readDate(phrase);
  if (typeof named === "number") return one(dayAt(named));
  if (phrase === "yesterday and today") return [-1, 0];
  if (weekday >= 0) return one(-((date.getDay() - weekday + 7) % 7 || 7));
  if (/^(?:yesterday|last night)/.test(phrase)) return one(-1);
  if (/^(?:today|this morning|this afternoon)/.test(phrase)) return one(0);
  if (phrase === "this week") return [-sinceMonday, 0];
  if (phrase === "last week") return [-sinceMonday - 7, -sinceMonday - 1];
  if (phrase === "the weekend") return [-sinceMonday - 2, -sinceMonday - 1];
  if (phrase === "this month") return [1 - date.getDate(), 0];
  if (phrase === "last month")
    return [1 - date.getDate() - new Date(date.getFullYear(), date.getMonth(), 0).getDate(), -date.getDate()];
  if (MONTHS.includes(phrase)) {
    const month = date.getMonth() - ((date.getMonth() - MONTHS.indexOf(phrase) + 12) % 12);
    const [start, end] = [new Date(date.getFullYear(), month, 1), new Date(date.getFullYear(), month + 1, 0)];
    return [dayAt(start.getTime()), dayAt(end.getTime())];
  }
  const [, count = "1", unit = "week"] =
    new RegExp(`(?:(${COUNT})(?: of)? )?(day|week|month|sprint)`).exec(phrase) ?? [];
  const days = (COUNTS[count] ?? Number(count)) * (UNIT_DAYS[unit] ?? 1);
  return phrase.endsWith("ago") ? one(-days) : [-days, 0];
}
