import { posix } from "node:path";
import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { statOf } from "../core/files.js";
import { idOf, listNotePaths, nameKey, resolveInVault } from "../vault/paths.js";
import { chosenPath, refuseSymlink } from "./chosen-path.js";
import { type Edited, editVault } from "./edit.js";
import { finishInterrupted } from "./interrupted.js";
import { answerTo, makeMoves, type Relinked, requestOf } from "./journalled-moves.js";
import { inVaultTerms } from "./names.js";
import { findNote } from "./open-note.js";

export interface Moved extends Edited, Relinked {
  from: string;
}

/** A folder takes the note under its own name, and a bare name renames it where it is. */
function destinationOf(vault: string, from: string, typed: string): string {
  const name = inVaultTerms(vault, typed);
  if (idOf(typed).trim() === "")
    throw new MementoError("bad-input", "The new name is empty", "Give a name or a folder.");
  if (typed.endsWith("/") || statOf(resolveInVault(vault, name))?.isDirectory())
    return chosenPath(vault, posix.join(name, posix.basename(from)));
  return chosenPath(vault, posix.join(typed.includes("/") ? "." : posix.dirname(from), `${idOf(name)}.md`));
}

/** A move or rename also rewrites the links that would otherwise lead elsewhere, including the note's own. */
export async function moveNote(context: Context, reference: string, destination: string): Promise<Moved> {
  const { vault } = context;
  const request = requestOf("mv", reference, destination);
  const finished = await finishInterrupted(context);
  const answer = answerTo(request, finished);
  if (answer) return { ...answer, commitProblem: finished?.commitProblem };
  const from = await findNote(context, reference);
  const to = destinationOf(vault, from, destination);
  if (to === from) throw new MementoError("bad-input", `The note is at ${to} already`, "Give another name or folder.");
  refuseSymlink(vault, from);
  return editVault(context, (writer) => {
    const occupant = listNotePaths(vault).find((path) => path !== from && nameKey(path) === nameKey(to));
    if (occupant) throw new MementoError("conflict", `${occupant} exists already`, "Choose another name.");
    const subject = `Move ${idOf(from)} to ${idOf(to)}`;
    return { path: to, from, ...makeMoves(writer, { subject, moves: [{ from, to }], relinks: true, request }) };
  });
}
