/** `ambiguous` is a date such as 01/02/2024, which no reader can place. */
export type ReadDate = number | "ambiguous" | undefined;

const MONTH_LANGUAGES = ["de", "fr", "es", "it", "pt", "nl"];
const ENGLISH_MONTHS = "january february march april may june july august september october november december";
const CLOCK =
  /(?<!\d)(\d{1,2}):(\d\d)(?::(\d\d)([.,]\d+)?)? ?(?:([ap])\.?m\b\.?)? ?(?:(?:gmt|utc)?([+-]\d\d):?(\d\d)?|(z|gmt|utc)\b)?/;

let foreignMonths: string[][] | undefined;

function monthIn(words: string[], languages: string[][]): number | undefined {
  // The search starts from the end, since a weekday comes first and may look like a month (`mar.` is Tuesday in
  // French).
  for (const word of words.toReversed()) {
    for (const names of languages) {
      const month = names.findIndex((name) => name.startsWith(word));
      if (month >= 0) return month + 1;
    }
  }
  return undefined;
}

function monthNamed(text: string): number | undefined {
  const words = text.match(/[a-zà-ÿ]{3,}/g);
  if (!words) return undefined;
  const english = monthIn(words.slice(-1), [ENGLISH_MONTHS.split(" ")]);
  if (english) return english;
  foreignMonths ??= MONTH_LANGUAGES.map((language) => {
    const format = new Intl.DateTimeFormat(language, { month: "long" });
    return Array.from({ length: 12 }, (_, month) => format.format(new Date(2000, month, 15)).toLowerCase());
  });
  return monthIn(words, [ENGLISH_MONTHS.split(" "), ...foreignMonths]);
}

/** The array holds the year, the month and the day. */
function calendarDay(text: string): number[] | "ambiguous" | undefined {
  const parts = text.match(/\d+/g) ?? [];
  const [first = 0, second = 0, third = 0] = parts.map(Number);
  const opensWithYear = parts[0]?.length === 4;
  if (opensWithYear && parts.length === 3) return [first, second, third];
  const fullYear = (year: number): number => (year < 100 ? year + (year < 70 ? 2000 : 1900) : year);
  const month = monthNamed(text);
  if (month && opensWithYear) return [first, month, second || 1];
  if (month) return parts.length === 2 ? [fullYear(second), month, first] : undefined;
  if (opensWithYear) return /^\d{4}(?:[-/]\d\d)?$/.test(text) ? [first, second || 1, 1] : undefined;
  if (parts.length !== 3) return undefined;
  // Dots are only ever written day first.
  if (first > 12 || first === second || /\d\.\s?\d/.test(text)) return [fullYear(third), second, first];
  return second > 12 ? [fullYear(third), first, second] : "ambiguous";
}

/** A date may be spelled as people and their tools spell it. One with no zone is local time, as Obsidian shows it. */
export function readDate(written: string): ReadDate {
  if (written.length > 100) return undefined;
  const plain = written.normalize("NFKC").toLowerCase().trim();
  if (/^1\d{9}(?:\d{3})?$/.test(plain)) return Number(plain.padEnd(13, "0"));
  const text = plain
    .replace(/^(\d{4})(\d\d)(\d\d)(?:[t _-]?(\d\d)(\d\d)(\d\d)?)?(?!\d)/, (_, year, month, day, ...clock: string[]) =>
      clock[0] ? `${year}-${month}-${day} ${clock[0]}:${clock[1]}:${clock[2] ?? "00"}` : `${year}-${month}-${day}`,
    )
    .replace(/\(.*\)/, "");
  const [clock = "", hours = "0", minutes = "0", seconds = "0", fraction = "", half, zoneHours, zoneMinutes, utc] =
    CLOCK.exec(text) ?? [];
  const found = calendarDay(text.replace(clock, clock && " ").trim());
  if (!Array.isArray(found)) return found;
  const [year = 0, month = 0, day = 0] = found;
  const hour = half ? (Number(hours) % 12) + (half === "p" ? 12 : 0) : Number(hours);
  const isReal = year >= 1000 && year <= 9999 && new Date(year, month - 1, day).getMonth() === month - 1;
  if (!isReal || day > 31 || hour > 24 || Number(minutes) > 59) return undefined;
  const milliseconds = Math.round(Number(`0${fraction.replace(",", ".")}`) * 1000);
  const fields = [year, month - 1, day, hour, Number(minutes), Number(seconds), milliseconds] as const;
  if (!zoneHours && !utc) return new Date(...fields).getTime();
  const offset = Math.abs(Number(zoneHours ?? 0)) * 60 + Number(zoneMinutes ?? 0);
  return Date.UTC(...fields) - (zoneHours?.startsWith("-") ? -offset : offset) * 60_000;
}
