import { DAY_MS, localDay, startOfDay } from "../../core/time.js";
import { readDate } from "../../vault/dates.js";
import type { Days } from "./logged-sessions.js";
import { WEEKDAYS } from "./wording.js";

/*
 * A question about past work is a whole sentence that holds nothing but the asking, a period and perhaps a project.
 * Any other word gives it a subject, as in "what did we do about the cache last week", and that is for ordinary recall.
 */

export interface PastWorkQuestion {
  /** A stand-up names no period, and means the time since the last day of work. */
  days?: Days;
  /** Sessions after `days` follow if there is room: people also say "last week" for the last seven days. */
  isOpenEnded: boolean;
  /** The question is about the work in this project, rather than all of the person's. */
  isAboutHere: boolean;
  project?: string;
}

const COUNTS: Record<string, number> = { two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, "couple of": 2, few: 4 };
const UNIT_DAYS: Record<string, number> = { day: 1, week: 7, month: 30, sprint: 14 };
const COUNT = `\\d{1,3}|${Object.keys(COUNTS).join("|")}`;
const WEEKDAY = WEEKDAYS.join("|").toLowerCase();

const PERIOD = new RegExp(
  `(?: (?:in|on|over|during|for|from|of|all|(since)))?(?: earlier)? (\\d{4}-\\d\\d-\\d\\d|yesterday(?: morning| afternoon| evening| and today)?|last night|today|this (?:morning|afternoon|week|month)|(?:last |this past )?(?:${WEEKDAY})|(?:the |this |these )?(?:last|past|previous) (?:(?:${COUNT}) )?(?:day|week|month|sprint)s?|(?:${COUNT}) days ago|the weekend|lately|recently)(?:'s)?(?= )`,
);
const PLACE =
  / (?:here|(?:in|on|for) (?:(?:this|the) (?:project|repo|repository|codebase)|(?:the )?([\w.-]+)(?: project| repo)?))$/;

const LEAD_IN =
  /^(?:(?:hey|hi|so|ok|okay|and|also|now|claude|please|quickly|(?:good )?morning|(?:can|could|would|will) you|do you (?:remember|know|recall)|i (?:forgot|forget|can't remember|don't remember|need|want)(?: to)?|help me(?: with)?|(?:remind|tell|show|give) me(?: of| about)?|let's) )+/;
const FILLER =
  / (?:please|again|exactly|actually|all|so far|briefly|for (?:me|my (?:manager|boss|team))|(?:in|as) bullet(?:s| points)|across (?:all )?(?:my )?projects|up(?= (?:my|our|the|a) ))(?= )/g;

const WORK =
  "(?:do|did|done|doing|(?:get|got|gotten) done|work(?:ed|ing)?(?: on)?|up to|busy with|accomplish(?:ed)?|achieved?|ship(?:ped)?|finish(?:ed)?|completed?|changed?|fix(?:ed)?|buil[dt])";
const SUMMING =
  "(?:summari[sz]e|sum|sum up|recap|(?:write )?(?:a )?(?:quick |short |brief )?(?:summary|recap|overview)(?: of)?)";
const DONE = `(?:(?:what|which projects|what projects)(?:'ve| did| have| had| was| were)? (?:i|we|you)(?:'ve| have| had| was| were)?(?: been)? ${WORK}|what (?:got done|was done|happened))`;
const ASKS = new RegExp(
  `^(?:(?:${SUMMING} |list )?${DONE}|(?:list )?(?:my|our) (?:work|sessions|timeline)|${SUMMING}(?: (?:my|our))?(?: (?:work|progress|sessions))?|where did (?:i|we) leave off|catch me up)$`,
);
const STAND_UP =
  "(?:(?:daily |weekly |morning )?stand[ -]?up(?: notes?| update| summary| report| message)?|weekly (?:update|report|summary))";
const WANTS_STAND_UP = new RegExp(
  `^(?:(?:(?:write|draft|prepare|prep|generate|make|do|create|put together)(?: me)? )?(?:(?:my|our|the|a) )?${STAND_UP}(?: (?:from |based on )?(?:(?:my )?work|${DONE}))?|what (?:should|do|can) i (?:say|report) (?:at|in|for) (?:my |our |the )?${STAND_UP})$`,
);
const FOR_STAND_UP = new RegExp(`^for (?:my |our |the )?${STAND_UP} | for (?:my |our |the )?${STAND_UP}$`);

/** Weeks begin on Monday. */
function daysOf(phrase: string, now: number): [first: number, last: number] {
  const date = new Date(now);
  const sinceMonday = (date.getDay() + 6) % 7;
  const weekday = WEEKDAYS.findIndex((name) => phrase.endsWith(name.toLowerCase()));
  const one = (day: number): [number, number] => [day, day];
  const named = /^\d{4}-/.test(phrase) && readDate(phrase);
  if (typeof named === "number") return one(Math.min(0, Math.round((named - startOfDay(now)) / DAY_MS)));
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
  const [, count = "1", unit = "week"] = new RegExp(`(?:(${COUNT}) )?(day|week|month|sprint)`).exec(phrase) ?? [];
  const days = (COUNTS[count] ?? Number(count)) * (UNIT_DAYS[unit] ?? 1);
  return phrase.endsWith("ago") ? one(-days) : [-days, 0];
}

function readSentence(sentence: string, now: number): PastWorkQuestion | undefined {
  const text = ` ${sentence} `
    .replace(/[\s,:]+/g, " ")
    .replace(/ my (week|day) /, (_, span) => (span === "week" ? " the past week " : " today "));
  const [period = "", since, phrase] = PERIOD.exec(text) ?? [];
  const words = text.replace(period, "").replace(FILLER, "").trim().replace(LEAD_IN, "");
  const isAsked = (asking: string): boolean => {
    const bare = asking.replace(FOR_STAND_UP, "");
    return WANTS_STAND_UP.test(asking) || ((phrase !== undefined || bare !== asking) && ASKS.test(bare));
  };
  const [place, project] = isAsked(words) ? [""] : (PLACE.exec(words) ?? []);
  if (place === undefined || !isAsked(words.slice(0, words.length - place.length))) return undefined;
  // "My stand-up for today" is about the days before.
  const isForToday = phrase === "today" && /stand[ -]?up/.test(words);
  const span = words.includes("weekly") ? (phrase ?? "the past week") : isForToday ? undefined : phrase;
  const [first, last] = span ? daysOf(span, now) : [];
  const day = (offset = 0): string => localDay(startOfDay(now, offset));
  return {
    days: span ? { first: day(first), last: day(since ? 0 : last) } : undefined,
    isOpenEnded: span === "last week" || span === "last month",
    isAboutHere: !project && (place !== "" || /\b(?:we|you)\b/.test(words)),
    project,
  };
}

/** The result is undefined unless the prompt asks, in English, what was done in some period, or for a stand-up. */
export function pastWorkQuestion(prompt: string, now: number): PastWorkQuestion | undefined {
  // A question in quotes or in code is talked about, not asked.
  const own = prompt
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(/```[\s\S]*?```|`[^`]*`|["“][^"”]*["”]|^>.*/gm, "\0");
  for (const sentence of own.split(/[?!;\n]|\.(?= |$)| [-–—] |,? and (?=what|then|where)/)) {
    const question = readSentence(sentence, now);
    if (question) return question;
  }
  return undefined;
}
