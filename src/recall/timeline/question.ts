import { localDay, startOfDay } from "../../core/time.js";
import { daysOf, NAMED_PERIOD } from "../../vault/periods.js";
import type { Days } from "./logged-sessions.js";

/*
 * A question about past work is a whole sentence that holds nothing but the asking, a period and perhaps a project.
 * Any other word gives it a subject, as in "what did we do about the cache last week", and that is for ordinary recall.
 */

export interface PastWorkQuestion {
  /** A stand-up and "last time" name no days, and mean the time since the last day of work. */
  days?: Days;
  /** Sessions after `days` follow if there is room: people also say "last week" for the last seven days. */
  isOpenEnded: boolean;
  /** The question is about the work in this project, rather than all of the person's. */
  isAboutHere: boolean;
  project?: string;
}

/** These words mean the last day of work, whenever that was. */
const LAST_TIME = "(?:the |my |our )?(?:last|previous) (?:time|session)";
const PERIOD = new RegExp(
  `(?: (?:in|on|over|during|for|from|of|all|(since)))?(?: earlier)? (\\d{4}-\\d\\d-\\d\\d|${NAMED_PERIOD}|${LAST_TIME}|lately|recently)(?:'s)?(?= )`,
);
/** The tense of these questions stands for a period. */
const IMPLIED_PERIODS: [asking: RegExp, period: string][] = [
  [
    /^(?:what|(?:what|which) projects)(?:'ve| have)? (?:i|we)(?:'ve| have)? been (?:working on|doing|up to)\b/,
    "lately",
  ],
  [/^what (?:was i|i was|were we|we were) working on\b/, "last time"],
];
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

function readSentence(sentence: string, now: number): PastWorkQuestion | undefined {
  const text = ` ${sentence} `
    .replace(/[\s,:]+/g, " ")
    .replace(/ my (week|day) /, (_, span) => (span === "week" ? " the past week " : " today "));
  const [period = "", since, named] = PERIOD.exec(text) ?? [];
  const words = text.replace(period, "").replace(FILLER, "").trim().replace(LEAD_IN, "");
  const phrase = named ?? IMPLIED_PERIODS.find(([asking]) => asking.test(words))?.[1];
  const isAsked = (asking: string): boolean => {
    const bare = asking.replace(FOR_STAND_UP, "");
    return WANTS_STAND_UP.test(asking) || ((phrase !== undefined || bare !== asking) && ASKS.test(bare));
  };
  const [place, project] = isAsked(words) ? [""] : (PLACE.exec(words) ?? []);
  if (place === undefined || !isAsked(words.slice(0, words.length - place.length))) return undefined;
  // "My stand-up for today" is about the days before.
  const isForToday = phrase === "today" && /stand[ -]?up/.test(words);
  const isSinceLastWork = isForToday || new RegExp(LAST_TIME).test(phrase ?? "");
  const span = words.includes("weekly") ? (phrase ?? "the past week") : isSinceLastWork ? undefined : phrase;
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
