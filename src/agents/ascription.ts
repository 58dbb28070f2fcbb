import type { Draft } from "../vault/draft.js";
import type { Note } from "../vault/note.js";
import { claimOf, quotesOf } from "../vault/note-text.js";
import { coverage } from "./duplicates.js";
import { REMEMBER } from "./sentences.js";

/* These patterns tell when a note's own wording presents it as a rule, or as the person's word. */

const PERSON = "(?:the (?:user|developer|maintainer|owner|team)|^user)";
const WILLS =
  "decid|cho[os]|want|prefer|ask(?:ed|s (?:that|for))|request(?:ed)|requir|insist|instruct|agree|approv|reject|settl|mandat|forb[aio]|ban|told|sa(?:id|ys)|stated|confirmed|(?:dis)?like";
/**
 * The pattern covers English. For other languages the model says whose word a note is. "If the user chose…" is about a
 * product's user.
 */
const ASCRIPTION = new RegExp(
  `(?<!\\b(?:if|when|whenever|once|after|before|unless|until|whether|what|whatever) )\\b${PERSON}(?: (?:has|had|have|does|did|not|never|always|also|now|\\w+ly|doesn['’]t)){0,3} (?:${WILLS})|` +
    `\\b(?:user|developer|team)(?:['’]s)? (?:\\w+ )?(?:rule|decision|instruction|policy|wish)\\b|\\bthe user['’]s (?:\\w+ )?preference is|` +
    `\\b(?:per|according to|(?:decided|requested|required|approved|agreed) (?:by|with)) ${PERSON}\\b`,
  "i",
);
export const RULE =
  /^(?:always|never|do not|don['’]t|prefer|avoid)\b|\b(?:must|should) (?:always|never)\b|\bfrom now on\b/i;
export const SENTENCE_END = /(?<=[.!?。]\s+|\n)(?=\S)/;
/** A title with this share of its words in a sentence only repeats that sentence. */
export const REPEATED = 0.6;

export type Worded = Pick<Draft, "title" | "body" | "type">;

export const ascribesToUser = (text: string): boolean =>
  text.split(SENTENCE_END).some((sentence) => ASCRIPTION.test(sentence));

/** A directive says what is to be done, where a finding says what is so. */
export const isDirective = ({ type, title }: { type?: string; title: string }): boolean =>
  type === "decision" || (type !== "bugfix" && RULE.test(title));

/**
 * A note passes if it holds the person's own rule, preference or decision. When it does not say, a doubtful case counts
 * as theirs.
 */
export function isStatedByUser({ statedBy, type, source, title, body }: Note): boolean {
  if (statedBy) return statedBy === "user";
  if (source === "inception") return false;
  return (
    isDirective({ type, title }) ||
    ascribesToUser(`${title}\n${claimOf(body)}`) ||
    quotesOf(body).some((quote) => REMEMBER.test(quote))
  );
}

/** A standing rule is the person's, whoever first worded it. */
export const isUsersRule = (note: Note): boolean => isStatedByUser(note) || note.triggers.always;

/**
 * A finding can do without a sentence that speaks for the person. A rule or a decision cannot, and gives undefined.
 * `isOfProduct` picks out the sentences whose "user" is the product's.
 */
export function withoutAscriptions<Text extends Worded>(
  draft: Text,
  isOfProduct: (sentence: string) => boolean = () => false,
): Text | undefined {
  const { title, body } = draft;
  const isAscribed = (sentence: string): boolean => ascribesToUser(sentence) && !isOfProduct(sentence);
  if (![title, ...body.split(SENTENCE_END)].some(isAscribed)) return draft;
  const [ascribed, rest] = [true, false].map((wanted) =>
    body
      .split(SENTENCE_END)
      .filter((sentence) => isAscribed(sentence) === wanted)
      .join(""),
  );
  const isThePoint = isDirective(draft) || isAscribed(title) || coverage(title, ascribed ?? "") >= REPEATED;
  return isThePoint || !rest ? undefined : { ...draft, body: rest };
}
