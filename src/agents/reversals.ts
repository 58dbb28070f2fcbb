import { choosesRival, isWithin, type Stance, stanceOf, without } from "./stance.js";
import { sentencesOf } from "./statements.js";

/* "Y instead of X" has every word of "X", so by likeness alone a change of mind looks like a repetition. */

/** A body says "not" of many things, so only an outright contrast counts there. */
const CONTRAST = /\b(?:instead of|rather than|no longer|replac\w+|(?:switch|migrat|mov)\w*\b.{0,40}? (?:from|off))\b/i;
/** With more new words than this, a title speaks of a case of its own. */
const MOST_NEW_TERMS = 2;

interface Worded {
  title: string;
  body: string;
}

/** What its title is for, and what its title or its body turns down. */
function sideOf({ title, body }: Worded): Stance {
  const stance = stanceOf(title);
  const contrasted = sentencesOf(body).flatMap((sentence) =>
    CONTRAST.test(sentence) ? stanceOf(sentence).rejects : [],
  );
  return { ...stance, rejects: without([...stance.rejects, ...contrasted], stance.favours) };
}

const turnsDown = (one: Stance, other: Stance): boolean => other.favours.some((term) => one.rejects.includes(term));

/** It takes up all that the other is for, and turns down a part. */
const answers = (one: Stance, other: Stance): boolean =>
  turnsDown(one, other) && isWithin(other.favours, [...one.favours, ...one.rejects]);

/** Whether either turns down something that the other is for. Such notes are never the same note. */
export function takeOtherSides(draft: Worded, known: Worded): boolean {
  const [ours, theirs] = [sideOf(draft), sideOf(known)];
  return turnsDown(ours, theirs) || turnsDown(theirs, ours);
}

/** Whether they make different choices in one and the same matter. */
export function chooseOtherwise(draft: Worded, known: Worded): boolean {
  const [ours, theirs] = [sideOf(draft), sideOf(known)];
  const isOneMatter = (one: Stance, other: Stance): boolean =>
    answers(one, other) && without(one.favours, other.favours).length <= MOST_NEW_TERMS;
  return isOneMatter(ours, theirs) || isOneMatter(theirs, ours) || choosesRival(ours, theirs);
}

/** Whether the draft's title is the note's, with a new choice put in the place of the old in so many words. */
export function overturns(draft: Worded, known: Worded): boolean {
  const [ours, theirs] = [stanceOf(draft.title), stanceOf(known.title)];
  const added = without(ours.favours, theirs.favours).length;
  return (
    answers(ours, theirs) &&
    added > 0 &&
    added <= MOST_NEW_TERMS &&
    isWithin(ours.rejects, [...theirs.favours, ...theirs.rejects])
  );
}
