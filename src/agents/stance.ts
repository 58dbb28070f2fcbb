import { contentTerms } from "../search/terms.js";
import { negates, reversesMeaning, topicOf } from "./minimal-pairs.js";
import { FROM_NOW_ON } from "./snapshot/durability.js";

/* A stance is what a fact is for and what it is against, as far as its words tell. */

const FILLER =
  /\b(?:always|anymore|any more|everywhere|use[sd]?|using|prefer(?:s|red)?|rather|instead|longer|never|stop|avoid|sure|user|let['’]?s|(?:switch|migrat|mov|transition)(?:e|es|ed|ing)?|(?:this|the) (?:repo|project|codebase))\b/gi;
/** A search treats these as stop words, but they turn a rule around. */
const DIRECTION = /\b(?:before|after|above|below|under|on(?=\W*$)|off(?=\W*$))\b/gi;
const SWITCH =
  /\b(?:switch|migrat|mov|transition)\w*\b.{0,40}? (?:from|off) (.+?)(?= to |[,;]|$)|\breplac\w+ (.+?)(?= with | by )/di;
const CALLED_OFF = /\b(?:not|never|no longer|don['’]t)(?: to)? (?:switch|migrat|mov|transition|replac)/i;
/** With one of these, the same words in another order say the opposite. */
const RELATION = /\b(?:before|after|then|above|below|into|to|than)\b/i;
const REJECTION =
  /\b(?:instead of|rather than|no longer|no more|never|not|don['’]t|stop|avoid|dropp\w+|(?<=\bprefer.{1,60})over|(?<=\bprefer (?!you )\S+ )to) (.+?)(?=[,;]| but |\. |$)/dgi;
const PURPOSE = /\b(?:for|in|when|on) (.+?)(?=[,;]| instead| rather|$)/i;
const REASON = /,? (?:because|since|so that) .*/i;
/** This captures what a sentence picks, without what it is picked for. */
const CHOSEN = /\b(?:use[sd]?|using|prefer(?:s|red)?) (.+?)(?= (?:to|for|in|when|on|as|instead|rather|over)\b|[,;]|$)/i;
/** Such a sentence has room for one value. "Support Node 20" and "open port 80" have room for more. */
const PICKS_ONE = /\b(?:use[sd]?|using|prefer\w*|with|set|is|are|only|now|under|below|above|over|most|least|than)\b/i;
/** A quantity is a figure that counts something, unlike a version, a port or an hour. */
const QUANTITY = /\d(?:%| (?![ap]\.?m\b|o['’]clock|utc\b)(\p{L}+))/giu;
const OPPOSITES = ["enable disable", "true false", "required optional"].map((row) => contentTerms(row));
/** To pick one of a row is to give up the others. Days and intervals are no alternatives: a job can run on several. */
const ALTERNATIVES = [
  "npm pnpm yarn bun",
  "pip poetry uv pipenv",
  "jest vitest mocha",
  "tabs spaces",
  "single double",
].map((row) => contentTerms(row));

export interface Stance {
  favours: string[];
  rejects: string[];
  /** The fact gives something up altogether. */
  isSwitch: boolean;
  /** The purpose says where the fact applies, as in "for unit tests". */
  purpose: string[];
  picksOne: boolean;
}

function termsOf(text: string): string[] {
  const directions = text.toLowerCase().match(DIRECTION) ?? [];
  return [...new Set([...contentTerms(text.toLowerCase().replace(FILLER, " ")), ...directions])];
}

export function stanceOf(fact: string): Stance {
  const text = fact.replace(/[`\\]/g, "").replace(FROM_NOW_ON, "").replace(REASON, "");
  const given = CALLED_OFF.test(text) ? null : SWITCH.exec(text);
  const places = (given ? [given] : [...text.matchAll(REJECTION)]).map(
    ({ indices }): [number, number] => indices?.[1] ?? indices?.[2] ?? [0, 0],
  );
  const rejected = places.map((place) => text.slice(...place));
  // The parts are cut out by their place, since "npm" is also found inside "pnpm".
  const rest = places.reduceRight((kept, [start, end]) => `${kept.slice(0, start)} ${kept.slice(end)}`, text);
  return {
    favours: termsOf(rest.replace(/\b(?:replac|dropp)\w+/i, "")),
    rejects: termsOf(rejected.join(" ")),
    isSwitch: given !== null || /\bno longer\b|\bany ?more\b|\bstop using\b/i.test(text),
    purpose: termsOf(PURPOSE.exec(text)?.[1] ?? ""),
    picksOne: PICKS_ONE.test(text),
  };
}

export const isWithin = (part: string[], whole: string[]): boolean => part.every((term) => whole.includes(term));
export const without = (terms: string[], others: string[]): string[] => terms.filter((term) => !others.includes(term));

/** Opposites have the same words and the reverse meaning. */
function isOpposite(fact: string, known: string, differ: typeof reversesMeaning): boolean {
  const [ours = [], theirs = []] = [fact, known].map((text) =>
    contentTerms(topicOf(text).toLowerCase().replace(FROM_NOW_ON, "").replace(FILLER, " ")),
  );
  const isOneMatter = ours.length > 0 && isWithin(ours, theirs) && isWithin(theirs, ours);
  return isOneMatter && differ(fact.replace(/\bstop\b/i, "not"), known.replace(/\bstop\b/i, "not"));
}

/** The result is true when `known` says all that `fact` does, in nearly its words. */
export function saysTheSame(fact: string, known: string): boolean {
  const [ours, theirs] = [stanceOf(fact), stanceOf(known)];
  if (ours.favours.length + ours.rejects.length === 0) return fact === known;
  if (isOpposite(fact, known, reversesMeaning)) return false;
  // A ban says more than a preference for something else.
  if (ours.favours.length === 0)
    return (
      theirs.favours.length === 0 && isWithin(ours.rejects, theirs.rejects) && isWithin(theirs.rejects, ours.rejects)
    );
  const favoursTheSame = isWithin(ours.favours, theirs.favours) && isWithin(theirs.favours, ours.favours);
  const isReordered = RELATION.test(fact) && RELATION.test(known) && ours.favours.join() !== theirs.favours.join();
  return favoursTheSame && !isReordered && isWithin(ours.rejects, theirs.rejects);
}

/** The result holds the two terms that differ. It is undefined unless the sentences are otherwise the same. */
function onlyDifference(fact: Stance, known: Stance): string[] | undefined {
  const [added, dropped] = [without(fact.favours, known.favours), without(known.favours, fact.favours)];
  return added.length === 1 && dropped.length === 1 ? [...added, ...dropped] : undefined;
}

/** The sentences must be the same, except that one names a conflicting choice. */
export function choosesAlternative(fact: Stance, known: Stance): boolean {
  const swapped = onlyDifference(fact, known);
  const rows = fact.picksOne ? [...OPPOSITES, ...ALTERNATIVES] : OPPOSITES;
  return swapped !== undefined && rows.some((row) => isWithin(swapped, row));
}

function changesTheFigure(text: string, fact: Stance, known: Stance): boolean {
  const isQuantity = [...text.matchAll(QUANTITY)].some(([, unit]) => !unit || contentTerms(unit).length > 0);
  const isSwapped = onlyDifference(fact, known)?.every((term) => /^v?[\d.]+$/.test(term)) ?? false;
  return isSwapped && fact.favours.length > 1 && (fact.picksOne || isQuantity);
}

/** `known` must be about adopting these very terms. To mention them, or to adopt more beside them, is not enough. */
function restsOn(known: string, terms: string[], isSwitch: boolean): boolean {
  const chosen = termsOf(CHOSEN.exec(known.replace(REASON, ""))?.[1] ?? "");
  if (chosen.length > 0) return isWithin(chosen, terms) && isWithin(terms, chosen);
  const { favours, purpose } = stanceOf(known);
  const endsInThem = (words: string[]): boolean => isWithin(terms, words.slice(-terms.length));
  return isSwitch && !/ and /.test(known) && (endsInThem(favours) || endsInThem(without(favours, purpose)));
}

/** `known` is outdated if the words alone show that it cannot hold beside `fact`. In doubt, both hold. */
export function outdates(fact: string, known: string): boolean {
  const [ours, theirs] = [stanceOf(fact), stanceOf(known)];
  const haveOtherPurposes =
    ours.purpose.length > 0 &&
    theirs.purpose.length > 0 &&
    !isWithin(ours.purpose, theirs.purpose) &&
    !isWithin(theirs.purpose, [...ours.purpose, ...ours.rejects]);
  if (isOpposite(fact, known, negates) || choosesAlternative(ours, theirs) || changesTheFigure(fact, ours, theirs))
    return true;
  if (haveOtherPurposes) return false;
  const all = ({ favours, rejects }: Stance): string[] => [...favours, ...rejects];
  const given = without(ours.rejects, ours.purpose);
  if (given.length > 0 && isWithin(given, theirs.favours)) {
    if (restsOn(known, given, ours.isSwitch) || isWithin(theirs.favours, all(ours))) return true;
  }
  const takesBack = theirs.rejects.length > 0 && isWithin(theirs.rejects, ours.favours);
  return takesBack && isWithin(ours.favours, all(theirs));
}
