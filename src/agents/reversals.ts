import { sentencesOf } from "./sentences.js";
import { choosesAlternative, isWithin, type Stance, stanceOf, without } from "./stance.js";

/* "Y instead of X" has every word of "X", so by likeness alone a change of mind looks like a repetition. */

/** A contrast sets one choice against another. A plain "not" may only report a fact, or make an exception. */
const CONTRAST =
  /\b(?:instead of|rather than|replac\w+|prefer\w* .{1,60} over|(?:switch|migrat|mov)\w*\b.{0,40}? (?:from|off))\b|, not\b/i;
/** With more new words than this, a title speaks of a case of its own. */
const MOST_NEW_TERMS = 2;

interface Worded {
  title: string;
  body: string;
}

/** A choice is what the title favours, and what the title or a sentence of the body gives up for that. */
function choiceOf({ title, body }: Worded): Stance {
  const stance = stanceOf(title);
  const givenUp = [title, ...sentencesOf(body)]
    .filter((sentence) => CONTRAST.test(sentence))
    .map(stanceOf)
    .flatMap(({ favours, rejects }) => (favours.some((term) => stance.favours.includes(term)) ? rejects : []));
  return { ...stance, rejects: without(givenUp, stance.favours) };
}

const turnsDown = (one: Stance, other: Stance): boolean => other.favours.some((term) => one.rejects.includes(term));
const newTerms = (one: Stance, other: Stance): number => without(one.favours, other.favours).length;

/** One stance answers another if it takes up all that the other favours, and replaces a part with something else. */
const answers = (one: Stance, other: Stance): boolean =>
  turnsDown(one, other) &&
  isWithin(other.favours, [...one.favours, ...one.rejects]) &&
  isWithin(one.rejects, [...other.favours, ...other.rejects]) &&
  newTerms(one, other) > 0 &&
  newTerms(one, other) <= MOST_NEW_TERMS;

/**
 * Notes take other sides if either gives up or denies something that the other favours. Such notes are never
 * duplicates.
 */
export function takeOtherSides(draft: Worded, known: Worded): boolean {
  const sideOf = (note: Worded): Stance => {
    const choice = choiceOf(note);
    const denied = without(stanceOf(note.title).rejects, choice.favours);
    return { ...choice, rejects: [...choice.rejects, ...denied] };
  };
  const [ours, theirs] = [sideOf(draft), sideOf(known)];
  return turnsDown(ours, theirs) || turnsDown(theirs, ours);
}

/** The result is true when the notes make different choices in the same matter. */
export function chooseOtherwise(draft: Worded, known: Worded): boolean {
  const [ours, theirs] = [choiceOf(draft), choiceOf(known)];
  return answers(ours, theirs) || answers(theirs, ours) || choosesAlternative(ours, theirs);
}

/** A draft overturns a note if its title is the note's, with a new choice in place of the old and nothing more. */
export function overturns(draft: Worded, known: Worded): boolean {
  const [ours, theirs] = [choiceOf({ ...draft, body: "" }), stanceOf(known.title)];
  return answers(ours, theirs) && newTerms(ours, theirs) <= newTerms(theirs, ours);
}
