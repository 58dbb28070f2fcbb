import type { Context } from "../config/context.js";
import { archiveNote } from "../upkeep/archive.js";
import { stemOf, titleKey } from "../vault/paths.js";
import { type KnownNote, keyTermsOf, readKnownNotes } from "./habit-note.js";

/* Two machines can each learn a habit before they sync. Both must then keep the same one of the two notes. */

/** With no model to ask, only this share of all their key terms makes two notes twins. */
const SAME_TERMS = 0.75;

/** An edited note comes first, then a general one, then the oldest. */
const byPrecedence = (a: KnownNote, b: KnownNote): number =>
  Number(a.isUnedited) - Number(b.isUnedited) ||
  Number(Boolean(a.project)) - Number(Boolean(b.project)) ||
  (a.date ?? 0) - (b.date ?? 0) ||
  (a.path < b.path ? -1 : 1);

/** The result tells twins by their words. */
export function sameWording(notes: KnownNote[]): (a: KnownNote, b: KnownNote) => boolean {
  const terms = new Map(notes.map((note) => [note.path, keyTermsOf(note)]));
  return (a, b) => {
    const [these = [], those = []] = [terms.get(a.path), terms.get(b.path)];
    const shared = these.filter((term) => those.includes(term)).length;
    const all = these.length + those.length - shared;
    return titleKey(a.title) === titleKey(b.title) || shared >= Math.max(2, SAME_TERMS * all);
  };
}

/** An unedited habit is archived when its twin applies wherever it does. The result holds the old and the new paths. */
export async function archiveTwins(
  context: Context,
  notes: KnownNote[],
  areTwins: (a: KnownNote, b: KnownNote) => boolean = () => true,
): Promise<string[]> {
  const kept: KnownNote[] = [];
  const moved: string[] = [];
  for (const note of notes.filter(({ isDropped, triggers }) => !isDropped && triggers.always).sort(byPrecedence)) {
    const twin = kept.find((other) => (other.project ?? note.project) === note.project && areTwins(other, note));
    if (!twin || !readKnownNotes(context.vault, [note.path])[0]?.isUnedited) kept.push(note);
    else moved.push(note.path, (await archiveNote(context, note.path, `the same habit as ${stemOf(twin.path)}`)).path);
  }
  return moved;
}
