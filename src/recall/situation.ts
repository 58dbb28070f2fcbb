import type { NoteCard } from "../search/candidates.js";
import type { Feedback } from "../vault/feedback.js";

/*
 * A situation says where a note was given, in a kind and a subject: `start`, `prompt cart total`, `edit src/cart.js` or
 * `command gh pr create`. A prompt's subject is only the terms that it shared with the note, so a verdict can keep it in
 * the vault without keeping what was typed.
 */

const MOST_TERMS = 24;
/** A prompt is of the same kind while this share of the terms that tie it to the note were there before. */
const SAME_TERMS = 0.7;
const MOST_STEPS = 2;

export const AT_START = "start";

export const situationOf = (kind: string, subject: string): string =>
  `${kind} ${subject}`.replaceAll("`", "'").replace(/\s+/g, " ").trim();

export const promptSituation = (matched: string[] = []): string =>
  situationOf("prompt", matched.slice(0, MOST_TERMS).join(" "));

function isSameKind(now: string, before: string): boolean {
  const [[kind, ...terms], [kindBefore, ...termsBefore]] = [now.split(" "), before.split(" ")];
  if (kind !== "prompt" || kindBefore !== "prompt" || terms.length === 0) return now === before;
  return terms.filter((term) => termsBefore.includes(term)).length >= SAME_TERMS * terms.length;
}

const feedbackOn = ({ feedback }: NoteCard): Feedback[] => (feedback ? JSON.parse(feedback) : []);

export const isNoiseIn = (note: NoteCard, now: string): boolean =>
  feedbackOn(note).some(({ verdict, situation }) => verdict === "noise" && situation && isSameKind(now, situation));

/** Each `helpful` is a step up. Noise is a step down only when nobody knows where the note was given. */
export function favourOf(note: NoteCard): number {
  let steps = 0;
  for (const { verdict, situation } of feedbackOn(note))
    steps += verdict === "helpful" ? 1 : verdict === "noise" && !situation ? -1 : 0;
  return Math.max(-MOST_STEPS, Math.min(MOST_STEPS, steps));
}

/** Each step doubles the odds that the note is wanted, and moves it ahead of notes that match about as well. */
export function withFavour<Entry extends { note: NoteCard; score: number; confidence: number }>(entry: Entry): Entry {
  const steps = favourOf(entry.note);
  if (steps === 0) return entry;
  const raised = entry.confidence * 2 ** steps;
  return { ...entry, score: entry.score * 1.15 ** steps, confidence: raised / (raised + 1 - entry.confidence) };
}
