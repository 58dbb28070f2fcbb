import type { Context } from "../config/context.js";
import { describeError, MementoError } from "../core/errors.js";
import { plural } from "../core/text.js";
import { refuseSymlink } from "../notes/chosen-path.js";
import { type Edited, editVault } from "../notes/edit.js";
import { type Move, makeMoves, type Relinked, tryMoves } from "../notes/journalled-moves.js";
import type { Moved } from "../notes/move.js";
import { linkName } from "../search/link-graph.js";
import { ARCHIVE, idOf, listNotePaths, nameKey } from "../vault/paths.js";

export interface NoteToArchive {
  path: string;
  reason?: string;
}

export interface Archived extends Relinked, Pick<Edited, "commitProblem"> {
  /** The map leads from each note's old path to its new one. A note that could not be moved is among the `problems`. */
  moves: Map<string, string>;
}

/** A note keeps its own folders and name in the archive, and is numbered where another has them. */
function placeFinder(paths: string[]): (path: string) => string {
  const taken = new Set(paths.map(nameKey));
  const names = new Set(paths.map(linkName));
  return (path) => {
    const plain = ARCHIVE + path.replace(/^notes\//, "");
    let place = plain;
    for (let number = 2; taken.has(nameKey(place)) || (place !== plain && names.has(linkName(place))); number++)
      place = `${idOf(plain)}-${number}.md`;
    taken.add(nameKey(place));
    names.add(linkName(place));
    return place;
  };
}

function retirement(vault: string, { path, reason }: NoteToArchive, to: string): Move {
  if (path.startsWith(ARCHIVE))
    throw new MementoError("bad-input", `${path} is archived already`, "`memento restore` brings it back.");
  refuseSymlink(vault, path);
  return { from: path, to, mark: "archived", reason };
}

/** The notes move in one commit, and the links to and from them keep working. */
export function archiveNotes(context: Context, notes: NoteToArchive[]): Promise<Archived> {
  return editVault(context, (writer) => {
    const placeFor = placeFinder(listNotePaths(context.vault));
    const refusals: string[] = [];
    const refuse = (path: string, error: unknown): void => {
      refusals.push(`${path} was not archived: ${describeError(error)}`);
    };
    const planned: Move[] = [];
    for (const note of notes) {
      try {
        planned.push(retirement(context.vault, note, placeFor(note.path)));
      } catch (error) {
        refuse(note.path, error);
      }
    }
    const subject = `Archive ${notes.length === 1 && notes[0] ? idOf(notes[0].path) : plural(notes.length, "note")}`;
    const { moves, failures, relinked, problems } = tryMoves(writer, { subject, moves: planned, relinks: true });
    for (const { move, error } of failures) refuse(move.from, error);
    return { moves, relinked, problems: [...refusals, ...problems] };
  });
}

export function archiveNote(context: Context, path: string, reason?: string): Promise<Moved> {
  return editVault(context, (writer) => {
    const move = retirement(context.vault, { path, reason }, placeFinder(listNotePaths(context.vault))(path));
    const plan = { subject: `Archive ${idOf(path)}`, moves: [move], relinks: true };
    return { path: move.to, from: path, ...makeMoves(writer, plan) };
  });
}
