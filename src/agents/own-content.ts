import { CHATTY_STEMS, COMMON_STEMS } from "../search/common-words.js";
import { contentTerms } from "../search/terms.js";

/* Without a model, a statement has content when it names something besides the trouble that it is meant to explain. */

/** These words fit any fault or any piece of work. */
const VAGUE = new Set(
  contentTerms(`always never test build code bug error issue problem failure fail broken break crash flaky wrong incorrect
    incorrectly correctly unexpected behavior behaviour logic implementation configuration mistake pass work fix thing
    way make sure keep use go try need first next later better good right time`),
);
const BECAUSE = /,? (?:because(?: of)?|since|due to|caused by) /i;
/** A clause that ends so says that something failed, and not why. */
const SYMPTOM =
  /\b(?:fail(?:s|ed|ing|ures?)?|broken?|crash(?:es|ed|ing)?|flaky|wrong|incorrect|buggy|(?:not|\w+n['’]t) (?:work|pass|run)(?:n?ing)?)(?: \w+ly| again| (?:in|on) \w+)?\W*$/i;
/** "The root cause is real" and "is well understood" speak of the cause without giving it. */
const REMARK = /^(?:(?:\w+ly|well|very|quite)[ -])?[a-z]+(?:[:,;]| and | but | [—–-] )/;
const MIN_CAUSE_TERMS = 2;

const ownTerms = (text: string): string[] =>
  [...new Set(contentTerms(text))].filter((term) => !VAGUE.has(term) && !CHATTY_STEMS.has(term));

export const hasSubject = (statement: string): boolean => ownTerms(statement).length > 0;

function explains(cause: string, symptom: string): boolean {
  const known = new Set(contentTerms(symptom));
  const news = ownTerms(cause).filter((term) => !known.has(term));
  return !SYMPTOM.test(cause) && news.length >= MIN_CAUSE_TERMS && news.some((term) => !COMMON_STEMS.has(term));
}

/**
 * The result is the part of `stated` that gives a cause, if any does. In "the test was failing because the clock was
 * mocked", that is what follows "because".
 */
export function causeIn(stated: string, symptom: string): string | undefined {
  if (REMARK.test(stated)) return undefined;
  const link = BECAUSE.exec(stated);
  const claim = stated.slice(0, link?.index);
  const [opening = claim] = claim.split(/[,:] so |; | [—–-] |,? which /);
  if (explains(opening, symptom)) return stated;
  return link ? causeIn(stated.slice(link.index + link[0].length), `${symptom} ${claim}`) : undefined;
}
