import { isConflictCopy } from "../../search/note-role.js";
import type { Note } from "../../vault/note.js";
import { claimOf } from "../../vault/note-text.js";
import { stemOf } from "../../vault/paths.js";
import { isLog, isMarkdown, isTombstone } from "../file-kinds.js";
import type { Side } from "./side.js";

/*
 * This module decides which note is which. Git guesses by shared lines, and two short notes share most of theirs, so it
 * would merge an edit of a removed note into an unrelated one.
 */

/** A note without a date is recognised by this share of its words. */
const SAME_WORDING = 0.6;

/** A lineage says what one side did with the files of the base. */
export interface Lineage {
  /** The map gives each base file's path on this side. A removed file is absent. */
  places: Map<string, string>;
  /** The base did not have these files under any name. */
  added: string[];
}

const birthOf = ({ date, sessionId }: Note): string => `${date} ${sessionId}`;

function sharesWording(a: Note, b: Note): boolean {
  const wordsOf = ({ body }: Note): Set<string> => new Set(claimOf(body).split(/\s+/).filter(Boolean));
  const [these, those] = [wordsOf(a), wordsOf(b)];
  const shared = [...these].filter((word) => those.has(word)).length;
  return shared > SAME_WORDING * Math.max(these.size, those.size);
}

/** Duplicates were written on both sides from one conversation, or copied by hand. */
export const areDuplicates = (a: Note, b: Note): boolean =>
  birthOf(a) === birthOf(b) && a.title === b.title && claimOf(a.body) === claimOf(b.body);

/** A note is replaced when its name has gone to a new note. */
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
