import { contentTerms } from "../search/terms.js";

/* The model judges what a habit is. These guards only refuse a rule that its quotes plainly do not show. */

/** These words forbid what follows. "You never test" complains, "why don't you" proposes and "don't forget" asks. */
const BAN =
  /(?:\b(?:do not|don['’]?t|(?<!(?<!told )\byou )never|no longer|no need to|not to|let['’]?s not|(?:should|must)(?: not|n['’]t)|stop|avoid|nicht|nie|jamais|nunca|não)\b|不要|别)(?! (?:you|we|I|forget\w*)\b)(?: (?:ever|want (?:you )?to)\b)?/giu;
const CLAUSE_END = /[,;:.?!](?=\s|$)|[\n，。、；]| [-–—] | (?:but|instead|just) /gi;
const CONDITION = /\b(?:before|after|without|unless|until|when|if|only)\b/i;
const COURTESY = /^\W*(?:(?:please|always|(?:can|could) you|let['’]?s)\W+)*/i;

/** The person typed `text`, which begins at `start` in `message`. */
export interface Quoted {
  message: string;
  start: number;
  text: string;
}

interface Request {
  isBan: boolean;
  /** These are the terms of what is asked for or forbidden, up to any condition. */
  terms: string[];
  verb?: string;
  condition?: string;
}

function requestsIn(text: string): Request[] {
  return text.split(CLAUSE_END).map((clause) => {
    const [ban] = clause.matchAll(BAN);
    const action = (ban ? clause.slice(ban.index + ban[0].length) : clause).toLowerCase().replace(COURTESY, "");
    const condition = CONDITION.exec(action);
    const terms = contentTerms(action.slice(0, condition?.index));
    return { isBan: ban !== undefined, terms, verb: /\p{L}+/u.exec(action)?.[0], condition: condition?.[0] };
  });
}

/** The result is the part of the clause that forbids what is quoted, and that the quote leaves out. */
export function clippedBan({ message, start, text }: Quoted): string {
  const before = message.slice(0, start).split(CLAUSE_END).at(-1) ?? "";
  const ban = [...(before + text).matchAll(BAN)].findLast(({ index }) => index < before.length);
  return ban ? before.slice(ban.index) : "";
}

function opposes(said: Request, rule: Request): boolean {
  const isWithin = (part: string[], whole: string[]): boolean => part.every((term) => whole.includes(term));
  // "Don't push without asking" agrees with "Push only when asked".
  if (said.isBan === rule.isBan || (said.condition && rule.condition && said.condition !== rule.condition))
    return false;
  if (rule.isBan) return said.verb === rule.verb && !rule.condition && isWithin(rule.terms, said.terms);
  const isSameAction = said.terms[0] !== undefined && said.terms[0] === rule.terms[0];
  return isSameAction && (isWithin(said.terms, rule.terms) || isWithin(rule.terms, said.terms));
}

/** The quote forbids what the rule asks for, or asks for what it forbids. */
export function contradicts(quote: Quoted, title: string): boolean {
  const rules = requestsIn(title);
  const clipped = clippedBan(quote);
  // A quote that begins where its "don't" ends was taken for a request, however the rule words that.
  if (clipped && !clipped.replace(BAN, "").trim() && !rules.some(({ isBan }) => isBan)) return true;
  return requestsIn(clipped + quote.text).some((said) => rules.some((rule) => opposes(said, rule)));
}

/** People word a habit differently each time, so most of the quotes need share only one term with the rule. */
export function isAbout(quotes: string[], { title, body }: { title: string; body: string }): boolean {
  const sharing = (text: string): number => {
    const terms = new Set(contentTerms(text));
    return quotes.filter((quote) => contentTerms(quote).some((term) => terms.has(term))).length;
  };
  return sharing(title) > 0 && sharing(`${title}\n${body}`) > quotes.length / 2;
}
