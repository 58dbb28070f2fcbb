export const MINUTE_MS = 60_000;
export const DAY_MS = 24 * 60 * MINUTE_MS;

const twoDigits = (value: number): string => String(value).padStart(2, "0");

export function localDay(time: number): string {
  const date = new Date(time);
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

export function localClock(time: number): string {
  const date = new Date(time);
  return `${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
}

/** Obsidian shows this form, which has no zone, as a date and time. */
export function localStamp(time: number): string {
  return `${localDay(time)}T${localClock(time)}:${twoDigits(new Date(time).getSeconds())}`;
}

/** A `localStamp` is cut to the minute, for people to read. */
export const readableStamp = (stamp: string): string => stamp.slice(0, 16).replace("T", " ");

/** The result is local midnight, `days` calendar days after the day of `time`. */
export function startOfDay(time: number, days = 0): number {
  const date = new Date(time);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days).getTime();
}

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** These milliseconds only go forward, whatever the clock is set to. They measure intervals within one process. */
export const steadyNow = (): number => process.uptime() * 1000;

/** A wait lasts at most `longestMs`. One that would last longer was set by another clock, and is over. */
export function isWaiting(notBefore: number | undefined, longestMs: number): boolean {
  const left = (notBefore ?? 0) - Date.now();
  return left > 0 && left <= longestMs;
}

/** A recent time lies within `spanMs` of the present. A time far ahead came from a wrong clock, and is not recent. */
export const isRecent = (time: number, spanMs: number): boolean => Math.abs(Date.now() - time) < spanMs;

/** A day's grace allows for a local time that was written in another zone. */
export const isFromWrongClock = (time: number): boolean => time > Date.now() + DAY_MS;

export const MONTHS = "January February March April May June July August September October November December".split(
  " ",
);

export const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
