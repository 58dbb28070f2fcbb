import { isConflictCopy } from "../../search/note-role.js";
import type { Note } from "../../vault/note.js";
import { claimOf } from "../../vault/note-text.js";
import { stemOf } from "../../vault/paths.js";
import { isLog, isMarkdown, isTombstone } from "../file-kinds.js";
import type { Side } from "./side.js";

/*
 * Which note is which. Git's own guess goes by shared lines, and two short notes share most of theirs: it would merge
 * an edit of a removed note into a stranger.
 */

/** The share of words by which a note without a date is known again. */
const SAME_WORDING = 0.6;

/** What one side did with the files of the base. */
export interface Lineage {
  /** Where each of them is now. One that was removed is absent. */
  places: Map<string, string>;
  /** Its files that the base did not have, under any name. */
  added: string[];
}

const birthOf = ({ date, sessionId }: Note): string => `${date} ${sessionId}`;

function sharesWording(a: Note, b: Note): boolean {
  const wordsOf = ({ body }: Note): Set<string> => new Set(claimOf(body).split(/\s+/).filter(Boolean));
  const [these, those] = [wordsOf(a), wordsOf(b)];
  const shared = [...these].filter((word) => those.has(word)).length;
  return shared > SAME_WORDING * Math.max(these.size, those.size);
}

/** Written on both sides from one conversation, or copied by hand. */
export const areDuplicates = (a: Note, b: Note): boolean =>
  birthOf(a) === birthOf(b) && a.title === b.title && claimOf(a.body) === claimOf(b.body);

/** Its name went to a new note. */
const isReplaced = (before: Note, now: Note): boolean =>
  before.date !== undefined &&
  now.date !== undefined &&
  birthOf(before) !== birthOf(now) &&
  !sharesWording(before, now);

export function traceLineage(base: Side, side: Side): Lineage {
  const places = new Map<string, string>();
  const gone: string[] = [];
  const isNote = (path: string): boolean => isMarkdown(path) && !isLog(path);
  for (const [path, { id }] of base.tree) {
    const now = side.tree.get(path);
    if (now && (now.id === id || !isNote(path) || !isReplaced(base.note(path), side.note(path))))
      places.set(path, path);
    else gone.push(path);
  }
  const added = new Set([...side.tree.keys()].filter((path) => !places.has(path)));
  const pair = (isMatch: (from: string, to: string) => boolean): void => {
    for (const from of gone.filter((path) => !places.has(path) && !isTombstone(path) && !isConflictCopy(path))) {
      const to = [...added].find((path) => isMarkdown(path) === isMarkdown(from) && isMatch(from, path));
      if (to === undefined) continue;
      places.set(from, to);
      added.delete(to);
    }
  };
  pair((from, to) => base.tree.get(from)?.id === side.tree.get(to)?.id);
  const pairNotes = (isMatch: (before: Note, now: Note, isSameName: boolean) => boolean): void =>
    pair((from, to) => {
      if (!isMarkdown(from) || isConflictCopy(to) || isLog(from)) return false;
      const [before, now] = [base.note(from), side.note(to)];
      const isSameBirth = before.date === now.date && before.sessionId === now.sessionId;
      return isSameBirth && isMatch(before, now, stemOf(from) === stemOf(to));
    });
  pairNotes((before, now, isSameName) => isSameName && (before.date !== undefined || sharesWording(before, now)));
  pairNotes((before, now) => before.title === now.title && (before.date !== undefined || sharesWording(before, now)));
  return { places, added: [...added] };
}
