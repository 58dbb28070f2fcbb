import type { NoteCard } from "./candidates.js";

type Wording = Pick<NoteCard, "title" | "preview" | "conflict">;

const LEAST_SHARED = { title: 0.75, preview: 0.6 };
/** Where the texts are all but the same, and long enough to tell, the titles may be worded differently. */
const REWORDED = { title: 0.5, preview: 0.9, previewChars: 60 };
/** Two notes that differ in a figure or a denial make different claims, however alike they are otherwise. */
const DECISIVE = /\d|^(?:no|not|never|t|without)$/;

const wordsByText = new Map<string, Set<string>>();

function wordsOf(text: string): Set<string> {
  if (wordsByText.size > 500) wordsByText.clear();
  const words = wordsByText.get(text) ?? new Set(text.toLowerCase().match(/[\w\u00c0-\uffff]+/g));
  wordsByText.set(text, words);
  return words;
}

function areAlike(one: string, other: string, least: number): boolean {
  if (one === other) return true;
  const [a, b] = [wordsOf(one), wordsOf(other)];
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  if (shared < least * Math.max(a.size, b.size, 1)) return false;
  return ![...a, ...b].some((word) => a.has(word) !== b.has(word) && DECISIVE.test(word));
}

const haveShares = (one: Wording, other: Wording, { title, preview }: typeof LEAST_SHARED): boolean =>
  !(one.conflict && other.conflict) &&
  areAlike(one.title, other.title, title) &&
  areAlike(one.preview, other.preview, preview);

/** Near-copies say the same thing in nearly the same words. Notes that are flagged as conflicting never do. */
export const areNearCopies = (one: Wording, other: Wording): boolean => haveShares(one, other, LEAST_SHARED);

/** This looser test decides what is given twice. To count such notes as one when weighing them makes recall too sure. */
export const readAlike = (one: Wording, other: Wording): boolean =>
  areNearCopies(one, other) || (one.preview.length >= REWORDED.previewChars && haveShares(one, other, REWORDED));
