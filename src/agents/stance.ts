import { contentTerms } from "../search/terms.js";
import { matterOf, turnsAround } from "./minimal-pairs.js";
import { FROM_NOW_ON } from "./snapshot/durable.js";

/* What a fact is for and what it is against, as far as its words tell. */

const FILLER =
  /\b(?:always|anymore|any more|everywhere|use[sd]?|using|prefer(?:s|red)?|rather|instead|longer|never|stop|avoid|sure|user|let['’]?s|(?:switch|migrat|mov|transition)(?:e|es|ed|ing)?|(?:this|the) (?:repo|project|codebase))\b/gi;
/** Stop words to a search, but they turn a rule around. */
const DIRECTION = /\b(?:before|after|above|below|under|on(?=\W*$)|off(?=\W*$))\b/gi;
const SWITCH =
  /\b(?:switch|migrat|mov|transition)\w*\b.{0,40}? (?:from|off) (.+?)(?= to |[,;]|$)|\breplac\w+ (.+?)(?= with | by )/i;
const CALLED_OFF = /\b(?:not|never|no longer|don['’]t)(?: to)? (?:switch|migrat|mov|transition|replac)/i;
/** With one of these, the same words in another order say the opposite. */
const RELATION = /\b(?:before|after|then|above|below|into|to|than)\b/i;
const REJECTION =
  /\b(?:instead of|rather than|no longer|no more|never|not|don['’]t|stop|avoid|dropp\w+|(?<=\bprefer.{1,60})over|(?<=\bprefer (?!you )\S+ )to) (.+?)(?=[,;]| but |\. |$)/gi;
const PURPOSE = /\b(?:for|in|when|on) (.+?)(?=[,;]| instead| rather|$)/i;
const REASON = /,? (?:because|since|so that) .*/i;
/** To choose one of a row is to give up the others. */
const RIVALS = [
  "npm pnpm yarn bun",
  "pip poetry uv pipenv",
  "jest vitest mocha",
  "tabs spaces",
  "single double",
  "enable disable",
  "true false",
  "required optional",
  "hourly daily weekly monthly",
  "monday tuesday wednesday thursday friday",
].map((row) => contentTerms(row));

export interface Stance {
  favours: string[];
  rejects: string[];
  /** It gives something up altogether. */
  isSwitch: boolean;
  /** Where it applies: "for unit tests". */
  purpose: string[];
}

function termsOf(text: string): string[] {
  const directions = text.toLowerCase().match(DIRECTION) ?? [];
  return [...new Set([...contentTerms(text.toLowerCase().replace(FILLER, " ")), ...directions])];
}

export function stanceOf(fact: string): Stance {
  const text = fact.replace(/[`\\]/g, "").replace(FROM_NOW_ON, "").replace(REASON, "");
  const given = CALLED_OFF.test(text) ? null : SWITCH.exec(text);
  const rejected = given ? [given[1] ?? given[2] ?? ""] : [...text.matchAll(REJECTION)].map((match) => match[1] ?? "");
  const rest = rejected.reduce((kept, part) => kept.replace(part, " "), text);
  return {
    favours: termsOf(rest.replace(/\b(?:replac|dropp)\w+/i, "")),
    rejects: termsOf(rejected.join(" ")),
    isSwitch: given !== null || /\bno longer\b|\bany ?more\b|\bstop using\b/i.test(text),
    purpose: termsOf(PURPOSE.exec(text)?.[1] ?? ""),
  };
}

export const isWithin = (part: string[], whole: string[]): boolean => part.every((term) => whole.includes(term));
export const without = (terms: string[], others: string[]): string[] => terms.filter((term) => !others.includes(term));

/** The same words, the other way round. */
function isOpposite(fact: string, known: string): boolean {
  const [ours = [], theirs = []] = [fact, known].map((text) =>
    contentTerms(matterOf(text).toLowerCase().replace(FROM_NOW_ON, "").replace(FILLER, " ")),
  );
  const isOneMatter = ours.length > 0 && isWithin(ours, theirs) && isWithin(theirs, ours);
  return isOneMatter && turnsAround(fact.replace(/\bstop\b/i, "not"), known.replace(/\bstop\b/i, "not"));
}

/** Whether `known` says all that `fact` does, in nearly its words. */
export function saysTheSame(fact: string, known: string): boolean {
  const [ours, theirs] = [stanceOf(fact), stanceOf(known)];
  if (ours.favours.length + ours.rejects.length === 0) return fact === known;
  if (isOpposite(fact, known)) return false;
  if (ours.favours.length === 0)
    return isWithin(ours.rejects, theirs.rejects) && isWithin(theirs.rejects, ours.rejects);
  const favoursTheSame = isWithin(ours.favours, theirs.favours) && isWithin(theirs.favours, ours.favours);
  const isReordered = RELATION.test(fact) && RELATION.test(known) && ours.favours.join() !== theirs.favours.join();
  return favoursTheSame && !isReordered && isWithin(ours.rejects, theirs.rejects);
}

/** The two terms, if the sentences are the same but for those. */
function onlyDifference(fact: Stance, known: Stance): string[] | undefined {
  const [added, dropped] = [without(fact.favours, known.favours), without(known.favours, fact.favours)];
  return added.length === 1 && dropped.length === 1 ? [...added, ...dropped] : undefined;
}

/** The same sentence with a rival's name. */
export function choosesRival(fact: Stance, known: Stance): boolean {
  const swapped = onlyDifference(fact, known);
  return swapped !== undefined && RIVALS.some((row) => isWithin(swapped, row));
}

function changesTheFigure(fact: Stance, known: Stance): boolean {
  return fact.favours.length > 1 && (onlyDifference(fact, known)?.every((term) => /^v?[\d.]+$/.test(term)) ?? false);
}

/** Whether the words alone show that `known` cannot hold beside `fact`. In doubt, both hold. */
export function outdates(fact: string, known: string): boolean {
  const [ours, theirs] = [stanceOf(fact), stanceOf(known)];
  const haveOtherPurposes =
    ours.purpose.length > 0 &&
    theirs.purpose.length > 0 &&
    !isWithin(ours.purpose, theirs.purpose) &&
    !isWithin(theirs.purpose, [...ours.purpose, ...ours.rejects]);
  if (isOpposite(fact, known) || choosesRival(ours, theirs) || changesTheFigure(ours, theirs)) return true;
  if (haveOtherPurposes) return false;
  const all = ({ favours, rejects }: Stance): string[] => [...favours, ...rejects];
  const given = without(ours.rejects, ours.purpose);
  if (given.length > 0 && isWithin(given, theirs.favours)) {
    const isChoice = /\b(?:use|using|prefer|switch\w*)\b/i.test(known);
    if (ours.isSwitch || isChoice || isWithin(theirs.favours, all(ours))) return true;
  }
  const takesBack = theirs.rejects.length > 0 && isWithin(theirs.rejects, ours.favours);
  return takesBack && isWithin(ours.favours, all(theirs));
}
