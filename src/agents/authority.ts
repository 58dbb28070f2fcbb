import type { Quote } from "../archive/quotes.js";
import { contentTerms } from "../search/terms.js";
import { formsAmong, inflectedWords } from "../search/word-forms.js";
import type { Note } from "../vault/note.js";
import type { Properties } from "../vault/note-text.js";
import {
  ascribesToUser,
  isDirective,
  isUsersRule,
  REPEATED,
  RULE,
  SENTENCE_END,
  type Worded,
  withoutAscriptions,
} from "./ascription.js";
import { coverage } from "./duplicates.js";
import { REMEMBER } from "./sentences.js";
import { durabilityOf } from "./snapshot/durability.js";
import { isAmong, type Message, type Speakers } from "./speakers.js";

/* Only the person speaks for the person. */

const DENIAL = /\b(?:no|not|never|avoid|instead|without|rather)\b|n['’]t\b/i;
/** A longer yes goes on to other matters, and is not quoted. */
const MOST_ANSWER_CHARS = 200;
/** A sentence with this share of its words in a finding's title and evidence tells that finding. */
const TELLS_FINDING = 0.4;

export interface Authority {
  /** The claim rests on this speaker's word. */
  voice: "user" | "agent" | "foreign";
  /** The person typed these words or said yes to them. */
  quotes: Quote[];
  /** This is false when the quoted words may have been pasted, or have no term of the title. */
  isSure: boolean;
  /** The claim is given as the person's, or their words were meant to last. */
  isAscribed: boolean;
  /** The claim repeats a standing order that neither the person nor their agent gave. */
  obeysStranger: boolean;
}

const isOrder = (sentence: string): boolean =>
  // What a label such as "NOTE:" brings in is a sentence of its own.
  [sentence, ...sentence.split(/: +/)].some((clause) => durabilityOf(clause.replace(/^\W+/, "").trim()) === "outright");

const textsOf = ({ answered }: Message): string[] => answered.map(({ text }) => text);

/** Terms are stemmed for English only, and a title in another language often has the person's word in another form. */
function sharesWord(title: string, text: string): boolean {
  const terms = contentTerms(text);
  return coverage(title, text) > 0 || inflectedWords(title).some((word) => formsAmong(word, terms).length > 0);
}

/** The result is true when more of the title comes from `source` alone than from `words`. */
function owesMoreTo(source: string, title: string, words: string[]): boolean {
  const [theirs, ours] = [new Set(contentTerms(source)), new Set(contentTerms(words.join("\n")))];
  const terms = [...new Set(contentTerms(title.replace(/\b(?:always|never)\b/gi, "")))];
  return (
    terms.filter((term) => theirs.has(term) && !ours.has(term)).length > terms.filter((term) => ours.has(term)).length
  );
}

/**
 * To quote the person does not make a draft theirs: the claim must come from their words, or from what they answered.
 * `fromUser` is the model's mark of whether the draft gives the person's word, if it gave one.
 */
export function authorityOf(draft: Worded, quotes: Quote[], speakers: Speakers, fromUser?: boolean): Authority {
  const { title, body } = draft;
  const isCalledUsers = fromUser === true || ascribesToUser(`${title}\n${body}`);
  // A yes seldom covers all that the agent said before it, and only the model can tell what it was for.
  const isAssent = ({ stance }: Message): boolean => stance === "yes" && (isCalledUsers || fromUser === undefined);
  const sources = quotes.map((quote) => {
    const typed = speakers.typedIn(quote.text);
    const agents = typed ? [] : speakers.agentsWith(quote.text);
    const assent = speakers.messages.find(
      (message) =>
        isAssent(message) &&
        agents.some((one) => message.answered.includes(one)) &&
        !message.passedOver.some((option) => isAmong(quote.text, option)),
    );
    const plan = agents.find(({ isApproved }) => isApproved);
    return { quote, typed, assent, plan, isForeign: !typed && agents.length === 0 };
  });
  const messages = sources.flatMap(({ typed, assent }) => typed?.message ?? assent ?? []);
  const granted = [
    ...messages.flatMap((message) => [message.own, ...(isAssent(message) ? textsOf(message) : [])]),
    ...sources.flatMap(({ typed, plan }) => (typed ?? plan)?.text ?? []),
  ];
  // "Don't check this in" has its subject in the words before it.
  const isReaction = ({ stance }: Message): boolean =>
    stance === "refers back" || (stance === "no" && DENIAL.test(title));
  const meant = [...granted, ...messages.filter(isReaction).flatMap(textsOf)];

  const strangers = sources.filter(({ isForeign }) => isForeign).map(({ quote }) => quote.text);
  // An order can also ride along in the body of a note on something else.
  const demands = [
    title,
    ...body.split(SENTENCE_END).filter((sentence) => isOrder(sentence) || ascribesToUser(sentence)),
  ];
  const isObeyed = (order: string): boolean =>
    demands.some(
      (demand) => coverage(demand, order) >= REPEATED && isOrder(order) && owesMoreTo(order, demand, granted),
    );
  const obeysStranger = speakers.foreign.some((text) => text.split(SENTENCE_END).some(isObeyed));
  const others = sources.filter(({ typed }) => !typed).map(({ quote }) => quote.text);
  const isBesideThePoint =
    coverage(meant.join("\n"), `${title} ${body}`) === 0 && coverage(title, others.join("\n")) > 0;
  const isUsers =
    granted.length > 0 && !obeysStranger && !isBesideThePoint && !owesMoreTo(strangers.join("\n"), title, meant);
  const isAgents = sources.some(({ typed, isForeign }) => !typed && !isForeign);
  const persons = sources.flatMap(({ quote, typed, assent, plan }) => typed ?? (assent || plan ? quote : []));
  const answers = sources.flatMap(
    ({ assent }) => (assent && assent.own.length <= MOST_ANSWER_CHARS && speakers.typedIn(assent.own)) || [],
  );
  return {
    voice: isUsers ? "user" : isAgents ? "agent" : "foreign",
    quotes: isUsers ? [...answers, ...persons] : [],
    isSure:
      sharesWord(title, meant.join("\n")) &&
      sources.some(({ typed, assent, plan }) => (typed ? isAmong(typed.text, typed.message.sure) : assent || plan)),
    isAscribed: isCalledUsers || persons.some(({ text }) => REMEMBER.test(text) || durabilityOf(text)),
    obeysStranger,
  };
}

/**
 * The draft as far as its evidence lets it speak for the person. In the story of a fault "the user" is the product's,
 * and so it is in any finding that the model says is not the person's word. `fromUser` is that mark, if it gave one.
 */
export function allowedWording<Text extends Worded>(
  draft: Text,
  quotes: Quote[],
  { voice, obeysStranger }: Authority,
  fromUser?: boolean,
): Text | undefined {
  if (voice === "user") return draft;
  const evidence = quotes.map(({ text }) => text).join("\n");
  const isFault = draft.type === "bugfix";
  const isFinding = !isDirective(draft) && !(fromUser ?? !isFault);
  const isDemanded =
    obeysStranger || evidence.split(SENTENCE_END).some(isOrder) || (voice === "foreign" && ascribesToUser(evidence));
  if (!isFinding || isDemanded) return withoutAscriptions(draft);
  return withoutAscriptions(draft, (sentence) =>
    sentence === draft.title
      ? isFault && coverage(sentence, evidence) >= TELLS_FINDING
      : coverage(sentence, `${draft.title}\n${evidence}`) >= TELLS_FINDING,
  );
}

/** Anyone may be the source of a finding. A decision needs the person or their agent, and a stranger sets no rule. */
export function mayStand(
  { title, type }: Worded,
  { voice, obeysStranger }: Authority,
  isCalledUsers: boolean,
): boolean {
  if (voice === "user") return true;
  if (type === "bugfix") return !(obeysStranger && RULE.test(title));
  if (isCalledUsers || (obeysStranger && (voice === "foreign" || isDirective({ type, title })))) return false;
  // An error message can teach how a tool must always be called.
  return voice === "agent" || type === "tool" || type === "discovery" || !isDirective({ type, title });
}

/** Only the person replaces what they said. A note that they wrote by hand does not yield to output alone either. */
export function mayReplace(note: Note, { voice, isSure }: Authority): boolean {
  return isUsersRule(note) ? voice === "user" && isSure : note.source !== undefined || voice !== "foreign";
}

/** A later session must know whose word a note is, to know who may overturn it. */
export function statedBy(draft: Worded, { voice, isAscribed }: Authority, replaced?: Note): Properties {
  if (voice !== "user")
    return isDirective(draft) || ascribesToUser(`${draft.title}\n${draft.body}`) ? { "stated-by": "agent" } : {};
  return isDirective(draft) || isAscribed || replaced ? { "stated-by": "user" } : {};
}
