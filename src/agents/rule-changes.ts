import type { Quote } from "../archive/quotes.js";
import { contentTerms } from "../search/terms.js";
import { sentencesOf } from "../vault/text-marks.js";
import { coverage } from "./duplicates.js";
import { negates, reversesMeaning, swappedTerms, topicOf } from "./minimal-pairs.js";

/* A rule is compared with the person's words clause by clause, since one sentence can hold several rules. */

/** Half of a short rule is one word, which any remark on its topic has too. */
const MOST = 0.5;

const termsOf = (text: string): string[] => contentTerms(topicOf(text));
const isMostlyIn = (part: string, whole: string): boolean => coverage(topicOf(part), whole) > MOST;
const isWithin = (part: string, whole: string): boolean =>
  termsOf(part).every((term) => termsOf(whole).includes(term)) && !reversesMeaning(part, whole);

const clausesOf = (text: string): string[] =>
  sentencesOf(text)
    .flatMap((sentence) => sentence.split(/[,;:] +(?:(?:and|but) )?| (?:and|but) (?=always|never|do not|don['’]t)/i))
    .map((clause) => clause.replace(/[.!]$/, ""))
    .filter((clause) => /[\p{L}\p{N}]/u.test(clause));

/** A quote may begin after its "don't", so each is widened to its sentences. */
export function wordsAround({ text, passage }: Quote): string[] {
  const sentences = sentencesOf(passage.text);
  return sentencesOf(text).map((part) => sentences.find((sentence) => sentence.includes(part)) ?? part);
}

/** This class tells which changes to a rule the person asked for. */
export class RuleChanges {
  private readonly said: string[];
  private readonly rule: string[];

  constructor(rule: string, words: string[]) {
    this.rule = clausesOf(rule);
    this.said = words.flatMap(clausesOf);
  }

  /** Each clause that the sentence brings is one that the person said, and in the same sense. */
  mayAdd(sentence: string): boolean {
    return this.newClauses(sentence).every((clause) => {
      const [nearest] = this.said.toSorted((a, b) => coverage(clause, b) - coverage(clause, a));
      if (!nearest || reversesMeaning(clause, nearest)) return false;
      const fresh = this.freshTerms(clause);
      const spoken = fresh.filter((term) => this.isSpoken(term));
      return fresh.length > 0 ? spoken.length >= fresh.length * MOST : isMostlyIn(clause, nearest);
    });
  }

  /** The person spoke of what the sentence brings, though perhaps not to say this. */
  bearsOn(sentence: string): boolean {
    return this.newClauses(sentence).some(
      (clause) =>
        this.freshTerms(clause).some((term) => this.isSpoken(term)) || this.said.some((one) => isMostlyIn(clause, one)),
    );
  }

  /** Each clause lives on in the `added` sentences, gives way to another choice there, or was taken back. */
  mayRemove(sentence: string, added: string[]): boolean {
    const later = added.flatMap(clausesOf);
    // A second prohibition does not end the first.
    const isReplaced = (clause: string, other: string): boolean =>
      swappedTerms(clause, other) !== undefined && !negates(clause, "") && !negates(other, "");
    const isRepeated = (clause: string, one: string): boolean => isWithin(clause, one) && isMostlyIn(one, clause);
    return clausesOf(sentence).every(
      (clause) =>
        later.some((other) => isWithin(clause, other) || isReplaced(clause, other)) ||
        this.said.some((one) => isMostlyIn(clause, one) && !isRepeated(clause, one)),
    );
  }

  private newClauses(sentence: string): string[] {
    return clausesOf(sentence).filter((clause) => !this.rule.some((old) => old.toLowerCase() === clause.toLowerCase()));
  }

  /** These terms set the clause apart from the most similar one of the rule. */
  private freshTerms(clause: string): string[] {
    const [nearest = ""] = this.rule.toSorted((a, b) => coverage(clause, b) - coverage(clause, a));
    return termsOf(clause).filter((term) => !termsOf(nearest).includes(term));
  }

  private isSpoken(term: string): boolean {
    return this.said.some((clause) => termsOf(clause).includes(term));
  }
}
