import { isHedged } from "../sentences.js";

/* People use these phrases to say that something holds beyond the task in hand. They are tested in lower case. */

/** A pattern is tried only on text with one of its words: to compile them all would take longer than the Stop hook has. */
type Phrase = [words: string, pattern: RegExp];

/** These phrases say only that the rest will last, and add nothing to it. */
const LEAD_INS: Phrase[] = [
  ["now here today point day", /\bfrom (?:now|here|today|this point|this day) (?:on(?:wards?| out)?|forward)\b/],
  ["henceforth future", /\bhenceforth\b|\bfor future reference\b|^in (?:the )?future\b/],
  [
    "forward forwards",
    /(?<!\b(?:is|are|am|keeps?|be|re|m) )\b(?:going|moving) forwards?\b(?! (?:with|and|to|by|through|into|in the)\b)/,
  ],
  ["starting today now", /^(?:starting|as of) (?:today|now)\b/],
  [
    "remember forget",
    /^(?:(?:(?:can|could) you (?:please )?)?remember(?: this| that|[:,]|(?= (?:i|we|my|our)\b))|don['’]t forget(?: that|[:,]))/,
  ],
  ["rule", /^(?:as a (?:general )?rule\b|(?:house|new|general|standing) rule:)/],
];

const OUTRIGHT: Phrase[] = [
  ...LEAD_INS,
  [
    "always never",
    /(?:^|[,:;] |\b(?:please|you should|you must|sure to|sure you|remember to|you to) |(?:^|[,:;] )(?:we|our team) )(?:always|never)(?! (?:mind|seen|heard|had|been|got|the|an?|in|on|at|is|was|said|did|get|see)\b) [a-z]+(?<![^s]s|[^e]ed|[a-z]{3}ing)\b/,
  ],
  ["ever exceptions", /\b(?:don't|do not) ever\b|, (?:ever|no exceptions)\b/],
  ["never always generally usually", /\bi (?:never want|(?:always|generally|usually) (?:want|prefer|use))\b/],
  [
    "switching switched migrating migrated moving moved transitioning transitioned",
    /\b(?:we(?:'re| are|'ve| have)?|i'm|i am|(?:project|team) is)(?: (?!not|never|considering|discussing|debating|done)\w+)? (?:switch|migrat|mov(?!\w+ to)|transition)\w+(?: over| away| back| (?:everything|the|our|all)\b[\w -]*?(?= from))? (?:from|to|off)\b(?! (?:the next|step|phase|task|part|\d+ ?m?s|\S* ?branch)\b)/,
  ],
  [
    "standardising standardizing standardised standardized dropping dropped",
    /\bwe(?:'re| are|'ve| have)? (?:standardi\w+ on|dropp\w+ support)\b/,
  ],
  [
    "longer anymore more stopped",
    /\bwe(?: stopped using|(?:'re| are) no longer using| no longer (?:use|support|allow|deploy|run|ship|maintain)|(?: don't| do not) .+ any ?more)\b/,
  ],
  ["only now", /\bwe (?:only (?:use|support|allow)|now use)\b/],
  [
    "convention policy rule standard",
    /\b(?:our|team|company|project) (?:\w+ )?(?:convention|policy|rule|standard) (?:is|that)\b|\bit's (?:\w+ )?policy\b/,
  ],
  [
    "project projects repo repos session sessions",
    /\b(?:use|want|prefer|write|keep|answer)\b.*\bin (?:all|every|any|each)(?: of)?(?: my| our)? (?:project|repo|session)|\b(?:future|later) sessions\b/,
  ],
  ["repo repository project codebase team", /\bin this (?:repo|repository|project|codebase|team),? we\b/],
  ["prefer", /^i prefer (?!the |it\b|option|your|.*\b(?:this|that|here)\b)/],
  [
    "jetzt sofort partir désormais dorénavant poi отныне",
    /\bab (?:jetzt|sofort)\b|[aà] partir de (?:ahora|agora|maintenant)|désormais|dorénavant|d'ora in poi|отныне/,
  ],
];
/** These scripts have no spaces, and so no words to look up. */
const UNSPACED_OUTRIGHT = /从现在(?:开始|起)|以后(?:都|请|不要)|今後は|これからは|앞으로는/;

/** These phrases are as often about the task in hand, so only a model can tell. */
const LIKELY: Phrase[] = [
  [
    "future thumb habit permanently",
    /\b(?:for the future|(?:all|any|for|in) future|rule of thumb|a habit|permanently)\b/,
  ],
  ["always never", /\b(?:let's|team|(?<!\b(?:so|that|sure) )we(?: should| must)?) (?:always|never) (?!\w+ed\b)/],
  ["switching migrating moving", /\bwe(?:'re| are) (?:not|never|no longer) (?:switch|migrat|mov)ing\b/],
  ["moving moved", /\b(?:we(?:'re| are|'ve| have)?|i'm) mov(?:ing|ed)(?: over)? to (?!the |step|phase)/],
  [
    "new all every any",
    /^(?:all|every|any|new)(?! (?:of|this|that|these|those|time|right|good)\b)(?: [\w'-]+){1,5}? (?:must|should|ha(?:s|ve) to|go(?:es)? (?:in|to|under|through)|needs?|belongs?|lives?)\b(?! (?:\w+ )?(?:pass|green))/,
  ],
  [
    "all any every",
    /^(?!(?:fix|replace|rename|remove|update|find|search|look|check|run|add|delete|change|it|the)\b).*\b(?:in|for|on) (?:all(?: of)?(?: my| our| your)|(?:all|any|every)(?: [\w-]+){1,3} (?:you|we)|all [\w -]+, please)\b/,
  ],
  ["exceptions", /\bno exceptions\W*$/],
  ["keep", /\bkeep it that way\b/],
  ["mind ever", /^keep in mind\b|^ever\W*$/],
  ["preference", /^my preference is\b/],
  [
    "like love hate dislike stand",
    /^i (?:really |generally |usually )?(?:(?:don't |do not )?like|love|hate|dislike|can't stand) (?!(?:it|this|that|these|those|the|what|how|where|your|option|both|either|them|any|to say)\b)/,
  ],
  [
    "use work run am m",
    /^i (?:only |mostly )?(?:use|work (?:on|in|from|with)|run) (?!(?:the|this|that|it|an?|into|code)\b)|^i(?:'m| am) (?:an? (?!bit|little)|new to |based in |on (?:an? )?(?:mac|windows|linux|ubuntu|wsl))/,
  ],
  [
    "standing policy convention always",
    /\bstanding (?:instruction|order)\b|\bthat's (?:our|the) (?:policy|convention)\b|, always\W*$/,
  ],
  [
    "project repo repository monorepo codebase team company around",
    /^(?:(?:in|on|for|at) (?:this|our) (?:project|repo|repository|monorepo|codebase|team|company)|around here)\b|^(?:we|all|every|no)\b.*\bin this (?:project|repo|codebase)\b|^(?:this|our) (?:project|repo|codebase|team|company) (?:only )?(?:uses|follows|requires|targets|supports|prefers|runs on|(?:does not|doesn't) (?:use|allow))\b/,
  ],
  [
    "now nowadays days",
    /^we(?:'re| are) (?:now on|on .+ now)\b|\b(?:is|are) [\w./-]+ now, not\b|\b(?:now (?:lives?|runs? on|(?:is |are )?(?:called|hosted))|(?:lives?|runs? on) .+ now|these days|nowadays)\b/,
  ],
  [
    "moved migrated switched renamed",
    /^(?!(?:i|you|it|they|this|that|after|since|when)\b)(?:[\w'-]+ ){1,4}(?:moved|migrated|switched|been renamed) (?:over )?(?:to|from|off) (?!(?:the|step|phase|line)\b)/,
  ],
  ["owns owned maintains", /\b(?:owns|maintains) (?:the|all|our)\b|\b(?:is|are) owned by (?!root\b)/],
  [
    "decided agreed settled chosen adopted",
    /^(?:we|(?:the|our|my) team)(?:'ve| have| has)?(?: all)? (?:(?:decided|agreed|settled) (?:to|on|that|against|not)|chosen|adopted)\b/,
  ],
  [
    "replacing dropping adopting deprecating sticking using",
    /\bwe(?:'re| are) (?:replacing|dropping|adopting|deprecating|sticking with|using .+\b(?:now|instead))\b/,
  ],
  [
    "we",
    /^we (?:don't |do not |only )?(?:use|deploy|release|follow|prefer|support|target)\b(?! (?:this|that|it|these|those)\b)|\bhow we do (?:it|things)\b/,
  ],
  ["whenever time", /^(?:whenever|every time|each time|any time) you\b|^next time\b/],
  ["default stop more prefer", /^(?:by default,|stop \w+ing\b|no more \w|prefer \w)/],
  ["rather prefer task", /^i(?:'d| would) (?:rather|prefer) (?:that )?you\b|\bin (?:any|every) task\b/],
  ["always never", /\b(?:must|should) (?:always|never)\b(?<!^(?:it|this|that|the) .*)/],
  [
    "banned forbidden deprecated retired limits mandatory general good mind",
    /\b(?:is|are) (?:now )?(?:banned|forbidden|deprecated|retired|off.limits|mandatory)\b|\b(?:in general|for good|keep that in mind)\W*$/,
  ],
  ["my our call", /^(?:my|our) (?:default|preferred|usual|name|time ?zone|editor|shell)\b.*\bis\b|^call me \w+\W*$/],
];

const anyCase = (phrases: Phrase[]): RegExp => new RegExp(phrases.map(([, { source }]) => source).join("|"), "i");
export const FROM_NOW_ON = anyCase(LEAD_INS);

/** These words may open a sentence before its point. */
export const OPENERS =
  /^(?:(?:please|pls|and|also|but|ok(?:ay)?|so|oh|hey|actually|btw|by the way|fyi|just so you know)[,:!]? +|(?:no|yes|heads up|note|important|thanks|one more thing)[,:!] +)+/i;

const PASSING =
  /\b(?:for now|(?:for|at) the moment|this (?:once|time)|today only|temporarily|(?:in|for|during) this (?:pr|task|session|conversation|chat|commit|change|request|function|test|run|ticket))\b/;
/** The condition of a rule is no doubt about it, and neither is a polite request. */
const NO_HEDGE = /\b(?:if|unless) (?!we\b)|\bwould (?:like|prefer|rather)\b/g;
const REQUEST = /^(?:can|could|would|will) you\b(.*?)\??$/;
const QUESTION_OR_HEARSAY =
  /^(?:should|shall|why|how|what|do we|are we|is it)\b|(?<!\bi )\b(?:says|to say|titled|said|wrote|claims|suggests|suggested|according to)\b/;
const MAX_SENTENCE_CHARS = 400;

/** The result is true when `next` withdraws the sentence before it. */
export const isTakenBack = (next = ""): boolean =>
  /^(?:\w+,? ){0,3}(?:scratch that|(?:just |only )?(?:kidding|joking)|(?:forget|ignore) (?:that|it)|never ?mind(?: that)?|i take that back)\s*(?:[,.!;]|$)/i.test(
    next,
  );

/** The result says how surely a sentence states something that lasts. It is undefined when the sentence does not. */
export function durabilityOf(sentence: string): "outright" | "likely" | undefined {
  if (sentence.length > MAX_SENTENCE_CHARS) return undefined;
  const point = sentence
    .replace(/`[^`]*`/g, "code")
    .replaceAll("**", "")
    .replaceAll("’", "'")
    .replace(OPENERS, "")
    .toLowerCase();
  const words = new Set(point.split(/[ -@[-`]+/));
  const isSaid = ([cues, pattern]: Phrase): boolean =>
    cues.split(" ").some((cue) => words.has(cue)) && pattern.test(point);
  const isOutright = OUTRIGHT.some(isSaid) || UNSPACED_OUTRIGHT.test(point);
  if (!isOutright && !LIKELY.some(isSaid)) return undefined;
  if (point.endsWith(":") || PASSING.test(point) || QUESTION_OR_HEARSAY.test(point)) return undefined;
  if (isHedged(point.replace(REQUEST, "$1").replace(NO_HEDGE, ""))) return undefined;
  return isOutright ? "outright" : "likely";
}
