import { join } from "node:path";
import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { refuseSymlink } from "../notes/chosen-path.js";
import { type Edited, editVault } from "../notes/edit.js";
import { finishInterrupted } from "../notes/interrupted.js";
import { answerTo, makeMoves, type Relinked, requestOf } from "../notes/journalled-moves.js";
import { ambiguous, chooseNote, inVaultTerms, type NamedNote, notesCalled, notFound } from "../notes/names.js";
import { listTrash, restoreFromTrash } from "../notes/trash.js";
import { requireFolder } from "../search/fresh-index.js";
import { originOf } from "../vault/archive-mark.js";
import { parseNote, readNoteText } from "../vault/note.js";
import { ARCHIVE, idOf, listNotePaths, nameKey } from "../vault/paths.js";
import type { VaultWriter } from "../vault/writer.js";

export interface ArchivedNote extends NamedNote {
  /** This is the note's path in the archive. It is restored to `path`. */
  archived: string;
}

export type Restored = Edited & Partial<Relinked> & { from?: string };

function textOrNone(vault: string, path: string): string {
  try {
    return readNoteText(vault, path);
  } catch {
    return "";
  }
}

export function listArchive(context: Context): ArchivedNote[] {
  requireFolder(context);
  const files = listNotePaths(join(context.vault, ARCHIVE)).map((file) => ARCHIVE + file);
  return files.sort().map((archived) => {
    const text = textOrNone(context.vault, archived);
    const path = originOf(archived, text);
    const { title, aliases } = parseNote(path, text);
    return { path, archived, title, aliases };
  });
}

function restoreFromArchive(writer: VaultWriter, { path, archived }: ArchivedNote, request: string): Restored {
  const { vault } = writer.context;
  const occupant = listNotePaths(vault).find((other) => nameKey(other) === nameKey(path));
  if (occupant)
    throw new MementoError("conflict", `Another note is at ${occupant} now`, "Move it with `memento mv` first.");
  refuseSymlink(vault, archived);
  const move = { from: archived, to: path, mark: "restored" } as const;
  const links = makeMoves(writer, { subject: `Restore ${idOf(path)}`, moves: [move], relinks: true, request });
  return { path, from: archived, ...links };
}

/** An archived note's old name counts first, since the archive may have numbered it. */
function findArchived(name: string, archive: ArchivedNote[]): ArchivedNote | undefined {
  const byOrigin = notesCalled(name, archive);
  const asTheyLie = archive.map((note) => ({ ...note, path: note.archived, note }));
  const [found, ...others] = byOrigin.length > 0 ? byOrigin : notesCalled(name, asTheyLie).map(({ note }) => note);
  if (found && others.length > 0)
    throw ambiguous(
      name,
      [found, ...others].map(({ archived }) => archived),
    );
  return found;
}

/** The note comes from the trash, or from the archive if the trash has none of that name. */
export async function restoreNote(context: Context, reference: string, onlyArchive = false): Promise<Restored> {
  const name = inVaultTerms(context.vault, reference);
  const request = requestOf("restore", name);
  const finished = await finishInterrupted(context);
  const answer = answerTo(request, finished);
  if (answer) return { ...answer, commitProblem: finished?.commitProblem };
  return editVault(context, (writer): Restored => {
    const trash = onlyArchive ? [] : listTrash(context);
    const exact = trash.find((note) => note.trashed === name);
    if (exact || notesCalled(name, trash).length > 0) return restoreFromTrash(writer, exact ?? chooseNote(name, trash));
    const archive = listArchive(context);
    const missing = {
      what: "note in the trash or the archive",
      hint: "`memento restore` lists the trash, and with --archived the archive.",
    };
    const note = findArchived(name, archive);
    if (!note) throw notFound(name, [...trash, ...archive], missing);
    return restoreFromArchive(writer, note, request);
  });
}
