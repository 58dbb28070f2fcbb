import { isHedged } from "../statements.js";

/* The phrases by which people say that something holds beyond the task in hand. */

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

/** Each phrase below contains one of these. Most prompts have none, and the hook then compiles nothing larger. */
export const MAY_BE_DURABLE =
  /\b(?:always|never|ever|we|our|my|i|from|forward|future|hence|rememb|forget|mind|rule|policy|convention|prefer|stop|every|whenever|next time|default|starting|as of|no more|no longer|ban+ed|in general|for good|no exceptions|(?:any|all|each) \w+|later|call me|team|ab |partir|sormais|navant|ora in)|[^\0-\u024f\u2000-\u206f]/i;

/** Words that may open a sentence before its point. */
export const OPENERS =
  /^(?:(?:please|and|also|but|ok(?:ay)?|so|oh|actually|btw|by the way|fyi)[,:!]? +|(?:no|yes|heads up|note|important|thanks|one more thing)[,:!] +)+/i;

/** These say only that the rest will last, and add nothing to it. */
export const FROM_NOW_ON = anyOf(
  /\bfrom (?:now|here|today|this point|this day) (?:on(?:wards?| out)?|forward)\b|\bhenceforth\b|\bfor future reference\b/,
  /(?<!\b(?:is|are|am|keeps?|be|['’]re|['’]m) )\b(?:going|moving) forwards?\b(?! (?:with|and|to|by)\b)/,
  /^(?:in (?:the )?future|(?:starting|as of) (?:today|now)|as a (?:general )?rule)\b/,
  /^(?:remember(?: this| that|[:,])|don['’]t forget(?: that|[:,])|keep in mind(?: that)?|(?:house|new|general|standing) rule:)/,
);

const OUTRIGHT = anyOf(
  FROM_NOW_ON,
  /(?:^|[,:;] |\b(?:please|we|you(?: should| must)?|(?:make sure|remember|want you) to|let['’]s) )(?:always|never)(?! (?:mind|seen|heard|had|been|got|the|a|an|in|on|at|is|was|said|did|used|worked|happened|get|gets|see)\b) [a-z]+(?<![^s]s|[^e]ed|ing)\b/,
  /\b(?:don['’]t|do not) ever\b|\bI never want\b|\bI (?:always|generally|usually) (?:want|prefer|use)\b|, (?:ever|no exceptions)\b/,
  /\bwe(?:['’]re| are|['’]ve| have)?(?: now| all| officially)? (?:(?:switch|migrat|mov|transition)(?:ing|ed)(?: over| away| back| (?:everything|(?:the|our|all) [\w -]{1,30}?(?= from)))? (?:from|to|off)(?! (?:the next|step|phase|task|part)\b)|standardi[sz](?:ing|ed)? on|dropp(?:ing|ed) support)\b/,
  /\bwe (?:no longer (?:use|support|allow|deploy|run|ship|maintain)|(?:don['’]t|do not) .{1,60} any ?more|only (?:use|support|allow)|now use)\b/,
  /\b(?:our|team|company|project) (?:\w+ )?(?:convention|policy|rule|standard) (?:is|that)\b|\bit['’]s (?:\w+ )?policy\b/,
  /\bin (?:all|every|any|each)(?: of)?(?: my| our)? (?:\w+ )?(?:projects?|repos?|repositor(?:y|ies)|sessions?)\b(?<=\b(?:use|want|prefer|write|keep|answer)\b.*)|\b(?:future|later) sessions\b/,
  /\bin this (?:repo|repository|project|codebase|team),? we\b|^I prefer (?!the |this|that|it\b|option|your)/,
  /\bab (?:jetzt|sofort)\b|\ba partir de (?:ahora|agora)\b|d[ée]sormais|dor[ée]navant|à partir de maintenant|\bd['’]ora in poi\b|从现在(?:开始|起)|以后(?:都|请|不要)|今後は|これからは|앞으로는|отныне/,
);

/** As often about the task in hand, so only a model can tell. */
const LIKELY = anyOf(
  /^(?:we|the team)(?:['’]ve| have| has)? (?:decided|agreed|settled) (?:to|on|that)\b/,
  /\bwe(?:['’]re| are) (?:replacing|dropping|adopting|deprecating|sticking with|using .{1,40}\b(?:now|instead))\b/,
  /^we (?:don['’]t |do not |only )?(?:use|deploy|release|follow|prefer|support|target)\b(?! (?:this|that|it|these|those)\b)/,
  /^(?:whenever|every time|each time|any time) you\b|^next time,|^by default,|^stop \w+ing\b|^no more \w+|^prefer \w+/,
  /^I(?:['’]d| would) (?:rather|prefer) (?:that )?you\b|\bhow we do (?:it|things)\b|\bin (?:any|every) task\b/,
  /^(?:all|every|new)\b.{1,60}\b(?:must|should) (?:always|never)\b|\b(?:is|are) banned\b|\b(?:in general|for good|keep that in mind)\W*$/,
  /^(?:my|our) (?:default|preferred|usual|name|time ?zone|editor|shell)\b.{0,30}\bis\b|^call me \w+\W*$/,
);

const PASSING =
  /\b(?:for now|for the moment|(?:just )?this (?:once|time)|today only|temporarily|(?:in|for|during) this (?:pr|task|session|conversation|chat|commit|change|request|function|test|run|ticket))\b/i;
/** The condition of a rule is no doubt about it, and neither is a polite request. */
const NO_HEDGE = /^(?:can|could|would|will) you\b|\b(?:if|unless) (?!we\b)|\bwould (?:like|prefer|rather)\b/gi;
const REPORTED = /\b(?:says?|said|wrote|claims?|suggests?|suggested|according to)\b(?<!\bI \w+)/i;
const MAX_SENTENCE_CHARS = 400;

/** How surely a sentence states something that lasts. Undefined when it does not. */
export function durabilityOf(sentence: string): "outright" | "likely" | undefined {
  if (sentence.length > MAX_SENTENCE_CHARS || !MAY_BE_DURABLE.test(sentence)) return undefined;
  const point = sentence
    .replace(/`[^`]*`/g, "code")
    .replaceAll("**", "")
    .replace(OPENERS, "");
  const durability = OUTRIGHT.test(point) ? "outright" : LIKELY.test(point) ? "likely" : undefined;
  if (!durability || point.endsWith(":") || PASSING.test(point) || REPORTED.test(point)) return undefined;
  const isRequest = /^(?:can|could|would|will) you\b/i.test(point);
  const isQuestion = /^(?:should|shall|why|how|what|do we|are we|is it)\b/i.test(point);
  const plain = (isRequest ? point.replace(/\?$/, "") : point).replace(NO_HEDGE, "");
  return isQuestion || isHedged(plain) ? undefined : durability;
}
