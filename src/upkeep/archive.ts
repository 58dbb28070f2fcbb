import type { Context } from "../config/context.js";
import { describeError, MementoError } from "../core/errors.js";
import { plural } from "../core/text.js";
import { refuseSymlink } from "../notes/chosen-path.js";
import { type Edited, editVault } from "../notes/edit.js";
import { followMoves, type Moved, type Relinked } from "../notes/move.js";
import { linkName } from "../search/link-graph.js";
import { withArchiveMark } from "../vault/archive-mark.js";
import type { VaultWriter } from "../vault/door.js";
import { ARCHIVE, idOf, listNotePaths, nameKey } from "../vault/paths.js";

export interface Retiree {
  path: string;
  reason?: string;
}

export interface Archived extends Relinked, Pick<Edited, "commitProblem"> {
  /** From where each note was to where it is. One that could not be moved is among the `problems`. */
  moves: Map<string, string>;
}

/** Hands out places in the archive: the note's own folders and name, numbered where another has them. */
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

function retire(writer: VaultWriter, { path, reason }: Retiree, place: string): void {
  if (path.startsWith(ARCHIVE))
    throw new MementoError("bad-input", `${path} is archived already`, "`memento restore` brings it back.");
  refuseSymlink(writer.context.vault, path);
  // The mark goes first: it means nothing outside the archive, and a note inside without it has lost its way back.
  writer.update(path, (text) => (text === undefined ? text : withArchiveMark(text, path, reason)));
  writer.move(path, place);
}

/** Moves notes into the archive in one commit, and keeps the links to and from them working. */
export function archiveNotes(context: Context, notes: Retiree[]): Promise<Archived> {
  return editVault(context, (writer) => {
    const paths = listNotePaths(context.vault);
    const placeFor = placeFinder(paths);
    const moves = new Map<string, string>();
    const failures: string[] = [];
    writer.describe(`Archive ${notes.length === 1 && notes[0] ? idOf(notes[0].path) : plural(notes.length, "note")}`);
    for (const note of notes) {
      try {
        const place = placeFor(note.path);
        retire(writer, note, place);
        moves.set(note.path, place);
      } catch (error) {
        failures.push(`${note.path} was not archived: ${describeError(error)}`);
      }
    }
    const { relinked, problems } = followMoves(writer, paths, moves);
    return { moves, relinked, problems: [...failures, ...problems] };
  });
}

export function archiveNote(context: Context, path: string, reason?: string): Promise<Moved> {
  return editVault(context, (writer) => {
    const paths = listNotePaths(context.vault);
    const place = placeFinder(paths)(path);
    writer.describe(`Archive ${idOf(path)}`);
    retire(writer, { path, reason }, place);
    return { path: place, from: path, ...followMoves(writer, paths, new Map([[path, place]])) };
  });
}
