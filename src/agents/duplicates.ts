import { contentTerms } from "../search/terms.js";
import { reversesMeaning, swappedTerms, topicOf } from "./minimal-pairs.js";
import { chooseOtherwise, takeOtherSides } from "./reversals.js";
import { sentencesOf } from "./sentences.js";

export interface Claim {
  title: string;
  body: string;
  /** The claim rests on these quotes. */
  evidence: string;
}

const ENDING = /\b(?:stop|drop)\b/gi;
const PROHIBITION = /^(?:never|do not|don['’]t|avoid|stop|no longer)\b/i;
/** Rewordings swap these verbs freely. */
const LIGHT_VERBS = /\b(?:use|keep|store|add|make|set|put|get|prefer|need)(?:s|d|ed|ing)?\b/gi;

const AMOUNT = /(?<![\p{L}\d.#-])\d+(?:\.\d+)*/gu;
const FIGURE = /\d+(?:\.\d+)*/g;

const figures = (text: string): string[] => text.match(FIGURE) ?? [];
const termsOf = (text: string): Set<string> => new Set(contentTerms(text));
const shared = (a: Set<string>, b: Set<string>): number => [...a].filter((term) => b.has(term)).length;

/** Likeness is Dice's coefficient over the terms. */
function likeness(a: string, b: string): number {
  const [first, second] = [termsOf(a), termsOf(b)];
  if (first.size + second.size === 0) return Number(a === b);
  return (2 * shared(first, second)) / (first.size + second.size);
}

/** Coverage is the share of the terms of `part` that `whole` also has. */
export function coverage(part: string, whole: string): number {
  const terms = termsOf(part);
  return terms.size === 0 ? 0 : shared(terms, termsOf(whole)) / terms.size;
}

/** Nearly the same words can say the opposite, give another figure, or swap one name for another. */
function saysSomethingElse(draft: Claim, known: Claim): boolean {
  const knownText = `${known.title} ${known.body} ${known.evidence}`;
  const knownFigures = new Set(figures(knownText));
  const isNew = (figure: string): boolean => !knownFigures.has(figure);
  const draftFigures = figures(`${draft.title} ${draft.body}`);
  const dropsFigure = figures(`${known.title} ${known.body}`).some((figure) => !draftFigures.includes(figure));
  if (figures(draft.title).some(isNew) || (draftFigures.some(isNew) && dropsFigure)) return true;
  if (PROHIBITION.test(draft.title) !== PROHIBITION.test(known.title)) return true;
  if (likeness(draft.title, known.title) >= 0.5 && differInSign(draft.title, known.title)) return true;
  if (likeness(draft.body, known.body) >= 0.8 && differInPoint(draft.body, known.body)) return true;
  if (takeOtherSides(draft, known) || swapsSubject(draft, known)) return true;
  return hasOwnSubject(draft, known) && hasOwnSubject(known, draft);
}

const differInSign = (a: string, b: string): boolean =>
  reversesMeaning(a.replace(ENDING, "not"), b.replace(ENDING, "not"));

/** Texts of nearly the same words differ if they have opposite meanings, or the same figures in other places. */
function differInPoint(a: string, b: string): boolean {
  const inBoth = (text: string, other: string): string =>
    [...new Set(figures(text))].filter((figure) => figures(other).includes(figure)).join();
  return reversesMeaning(a, b) || inBoth(a, b) !== inBoth(b, a);
}

/**
 * These terms come from outside the claim's title. A word of the title that is also among them was not chosen by
 * chance.
 */
const groundsOf = ({ body, evidence }: Claim): Set<string> => termsOf(`${body} ${evidence}`);

/** A subject is swapped when the titles differ only in a word that each claim also uses outside its title. */
export function swapsSubject(draft: Claim, known: Claim): boolean {
  const [ours, theirs] = swappedTerms(draft.title.replace(LIGHT_VERBS, ""), known.title.replace(LIGHT_VERBS, "")) ?? [];
  const means = (claim: Claim, terms: string[] = []): boolean => terms.some((term) => groundsOf(claim).has(term));
  return means(draft, ours) && means(known, theirs);
}

/**
 * A claim has its own subject if its title shares a word with its body or evidence that the other claim lacks
 * altogether.
 */
function hasOwnSubject(claim: Claim, other: Claim): boolean {
  const [grounds, others] = [groundsOf(claim), termsOf(`${other.title} ${other.body} ${other.evidence}`)];
  return contentTerms(claim.title.replace(LIGHT_VERBS, "")).some((term) => grounds.has(term) && !others.has(term));
}

/**
 * Claims contradict when their titles differ only in a "not", a choice or a figure. A figure that ends a name, as in
 * `python3` or `v2`, makes another subject.
 */
export function contradicts(draft: Claim, known: Claim): boolean {
  if (chooseOtherwise(draft, known)) return true;
  const amounts = ({ title }: Claim): string => title.match(AMOUNT)?.join(" ") ?? "";
  const subject = ({ title }: Claim): string => topicOf(title.replace(AMOUNT, " ").replace(ENDING, " "));
  const differsInSign = differInSign(draft.title, known.title);
  const differsInAmount = amounts(draft) !== amounts(known) && amounts(draft) !== "" && amounts(known) !== "";
  // Beside a word or two, as in "Migration 12 failed", a figure may only number two unrelated things.
  const isOneThing = termsOf(subject(draft)).size >= 3 || likeness(draft.body, known.body) >= 0.3;
  return (differsInSign || (differsInAmount && isOneThing)) && likeness(subject(draft), subject(known)) >= 0.9;
}

/** Two notes of one answer were meant to be two, unless they all but repeat each other. */
export function repeats(draft: Claim, sibling: Claim): boolean {
  return (
    likeness(draft.title, sibling.title) >= 0.8 &&
    likeness(draft.body, sibling.body) >= 0.8 &&
    !saysSomethingElse(draft, sibling)
  );
}

/** `savedByHand` is for a note that the user saved in this very session: its wording is theirs, and may differ more. */
export function isNearDuplicate(draft: Claim, known: Claim, { savedByHand = false } = {}): boolean {
  const knownText = `${known.title} ${known.body} ${known.evidence}`;
  // All that an extracted sentence says is in a note that quotes it.
  if (draft.body === draft.evidence && coverage(draft.body, knownText) >= 0.9) {
    const nearest = sentencesOf(`${known.body}\n${known.evidence}`).reduce(
      (best, sentence) => (likeness(draft.body, sentence) > likeness(draft.body, best) ? sentence : best),
      known.title,
    );
    return knownText.includes(draft.body) || !(takeOtherSides(draft, known) || differInPoint(draft.body, nearest));
  }
  if (saysSomethingElse(draft, known)) return false;
  const titles = likeness(draft.title, known.title);
  const bodies = likeness(draft.body, known.body);
  if (
    (titles >= 0.8 && bodies >= 0.3) ||
    (titles >= 0.5 && bodies >= 0.55) ||
    (bodies >= 0.8 && termsOf(draft.body).size >= 5)
  )
    return true;
  const sameGrounds = draft.evidence !== "" && likeness(draft.evidence, known.evidence) >= 0.8;
  if (sameGrounds && titles >= 0.5 && bodies >= 0.3) return true;
  return savedByHand && (titles >= 0.6 || coverage(`${draft.title} ${draft.body}`, knownText) >= 0.5);
}

/** Distinct notes on one topic seldom come this close, and a draft dropped by mistake is lost for good. */
const REWORDING_COSINE = 0.85;

/**
 * A rewording is the same claim in other words. An embedding hardly notices a figure, a name or a "not", so those are
 * checked separately.
 */
export function isRewording(draft: Claim, known: Claim, cosine: number): boolean {
  return cosine >= REWORDING_COSINE && !differInSign(draft.title, known.title) && !saysSomethingElse(draft, known);
}
