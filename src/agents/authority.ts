import type { Quote } from "../archive/quotes.js";
import { contentTerms } from "../search/terms.js";
import type { Draft } from "../vault/draft.js";
import type { Note } from "../vault/note.js";
import { claimOf, quotesOf } from "../vault/note-text.js";
import { coverage } from "./duplicates.js";
import { durabilityOf } from "./snapshot/durable.js";
import { REMEMBER } from "./statements.js";
import { isAmong, type Message, type Voices } from "./voices.js";

/* Only the person speaks for the person. */

const PERSON = "(?:the (?:user|developer|maintainer|owner|team)|^user)";
const WILLS =
  "decid|cho[os]|want|prefer|ask(?:ed|s (?:that|for))|request(?:ed)|requir|insist|instruct|agree|approv|reject|settl|mandat|forb[aio]|ban|told|sa(?:id|ys)|stated|confirmed|(?:dis)?like";
/** It covers English. For other languages the model says whose word a note is. "If the user chose…" is about a product's user. */
const ASCRIPTION = new RegExp(
  `(?<!\\b(?:if|when|whenever|once|after|before|unless|until|whether|what|whatever) )\\b${PERSON}(?: (?:has|had|have|does|did|not|never|always|also|now|\\w+ly|doesn['’]t)){0,3} (?:${WILLS})|` +
    `\\b(?:user|developer|team)(?:['’]s)? (?:\\w+ )?(?:rule|decision|instruction|policy|wish)\\b|\\bthe user['’]s (?:\\w+ )?preference is|` +
    `\\b(?:per|according to|(?:decided|requested|required|approved|agreed) (?:by|with)) ${PERSON}\\b`,
  "i",
);
const RULE = /^(?:always|never|do not|don['’]t|prefer|avoid)\b|\b(?:must|should) (?:always|never)\b|\bfrom now on\b/i;
const DENIAL = /\b(?:no|not|never|avoid|instead|without|rather)\b|n['’]t\b/i;
const SENTENCE_END = /(?<=[.!?。]\s+|\n)(?=\S)/;
/** A title with this share of its words in a sentence only repeats that sentence. */
const REPEATED = 0.6;
/** A longer yes goes on to other matters, and is not quoted. */
const MOST_ANSWER_CHARS = 200;

type Worded = Pick<Draft, "title" | "body" | "type">;

export interface Authority {
  /** Whose word the claim rests on. */
  voice: "user" | "agent" | "foreign";
  /** What the person typed or said yes to. */
  quotes: Quote[];
  /** It is false when those words may have been pasted. */
  isSure: boolean;
  /** The claim is given as the person's, or their words were meant to last. */
  isAscribed: boolean;
  /** The claim repeats a standing order that neither the person nor their agent gave. */
  obeysStranger: boolean;
}

const ascribes = (text: string): boolean => text.split(SENTENCE_END).some((sentence) => ASCRIPTION.test(sentence));

/** A directive says what is to be done, where a finding says what is so. */
export const isDirective = ({ type, title }: { type?: string; title: string }): boolean =>
  type === "decision" || (type !== "bugfix" && RULE.test(title));

/** Whether a note holds the person's own rule, preference or decision. One that does not say is taken as theirs in doubt. */
export function isPersons({ statedBy, type, source, title, body }: Note): boolean {
  if (statedBy) return statedBy === "user";
  if (source === "inception") return false;
  return (
    isDirective({ type, title }) ||
    ascribes(`${title}\n${claimOf(body)}`) ||
    quotesOf(body).some((quote) => REMEMBER.test(quote))
  );
}

/** A finding can do without a sentence that speaks for the person. A rule or a decision cannot, and gives undefined. */
export function withoutAscriptions<Text extends Worded>(draft: Text): Text | undefined {
  const { title, body } = draft;
  if (!ascribes(`${title}\n${body}`)) return draft;
  const [ascribed, rest] = [true, false].map((wanted) =>
    body
      .split(SENTENCE_END)
      .filter((sentence) => ascribes(sentence) === wanted)
      .join(""),
  );
  const isThePoint = isDirective(draft) || ascribes(title) || coverage(title, ascribed ?? "") >= REPEATED;
  return isThePoint || !rest ? undefined : { ...draft, body: rest };
}

const isOrder = (sentence: string): boolean =>
  // What a label such as "NOTE:" brings in is a sentence of its own.
  [sentence, ...sentence.split(/: +/)].some((clause) => durabilityOf(clause.replace(/^\W+/, "")) === "outright");

const textsOf = ({ answered }: Message): string[] => answered.map(({ text }) => text);

/** Whether more of the title comes from `source` alone than from `words`. */
function owesMoreTo(source: string, title: string, words: string[]): boolean {
  const [theirs, ours] = [new Set(contentTerms(source)), new Set(contentTerms(words.join("\n")))];
  const terms = [...new Set(contentTerms(title))];
  return (
    terms.filter((term) => theirs.has(term) && !ours.has(term)).length > terms.filter((term) => ours.has(term)).length
  );
}

/** Whose word a draft is. To quote the person is not enough: the claim must come from their words, or from what they answered. */
export function authorityOf(draft: Worded, quotes: Quote[], voices: Voices, isCalledUsers: boolean): Authority {
  const { title, body } = draft;
  const heard = quotes.map((quote) => {
    const typed = voices.typedIn(quote.text);
    const agents = typed ? [] : voices.agentsWith(quote.text);
    const assent = voices.messages.find(
      ({ stance, answered }) => stance === "yes" && agents.some((one) => answered.includes(one)),
    );
    const plan = agents.find(({ isApproved }) => isApproved);
    return { quote, typed, assent, plan, isForeign: !typed && agents.length === 0 };
  });
  const messages = heard.flatMap(({ typed, assent }) => typed?.message ?? assent ?? []);
  const granted = [
    ...messages.flatMap((message) => [message.own, ...(message.stance === "yes" ? textsOf(message) : [])]),
    ...heard.flatMap(({ typed, plan }) => (typed ?? plan)?.text ?? []),
  ];
  // "Don't check this in" has its subject in the words before it.
  const isReaction = ({ stance }: Message): boolean =>
    stance === "refers back" || (stance === "no" && DENIAL.test(title));
  const meant = [...granted, ...messages.filter(isReaction).flatMap(textsOf)];

  const strangers = heard.filter(({ isForeign }) => isForeign).map(({ quote }) => quote.text);
  const order = voices.foreign
    .flatMap((text) => text.split(SENTENCE_END))
    .find(
      (sentence) =>
        coverage(title, sentence) >= REPEATED && isOrder(sentence.trim()) && owesMoreTo(sentence, title, granted),
    );
  const others = heard.filter(({ typed }) => !typed).map(({ quote }) => quote.text);
  const isBesideThePoint =
    coverage(meant.join("\n"), `${title} ${body}`) === 0 && coverage(title, others.join("\n")) > 0;
  const isUsers = granted.length > 0 && !order && !isBesideThePoint && !owesMoreTo(strangers.join("\n"), title, meant);
  const isAgents = heard.some(({ typed, isForeign }) => !typed && !isForeign);
  const persons = heard.flatMap(({ quote, typed, assent, plan }) => typed ?? (assent || plan ? quote : []));
  const answers = heard.flatMap(
    ({ assent }) => (assent && assent.own.length <= MOST_ANSWER_CHARS && voices.typedIn(assent.own)) || [],
  );
  return {
    voice: isUsers ? "user" : isAgents ? "agent" : "foreign",
    quotes: isUsers ? [...answers, ...persons] : [],
    isSure: heard.some(({ typed, assent, plan }) => (typed ? isAmong(typed.text, typed.message.sure) : assent || plan)),
    isAscribed:
      isCalledUsers ||
      ascribes(`${title}\n${body}`) ||
      persons.some(({ text }) => REMEMBER.test(text) || durabilityOf(text)),
    obeysStranger: order !== undefined,
  };
}

/** Anyone may be the source of a finding. A decision needs the person or their agent, and a stranger sets no rule. */
export function mayStand(
  { title, type }: Worded,
  { voice, obeysStranger }: Authority,
  isCalledUsers: boolean,
): boolean {
  if (voice === "user") return true;
  if (type === "bugfix") return true;
  if (isCalledUsers || (obeysStranger && (voice === "foreign" || isDirective({ type, title })))) return false;
  // An error message can teach how a tool must always be called.
  return voice === "agent" || type === "tool" || type === "discovery" || !isDirective({ type, title });
}
