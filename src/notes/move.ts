import { posix } from "node:path";
import type { Context } from "../config/context.js";
import { describeError, MementoError } from "../core/errors.js";
import { statOf } from "../core/files.js";
import type { VaultWriter } from "../vault/door.js";
import { idOf, listNotePaths, nameKey, resolveInVault } from "../vault/paths.js";
import { chosenPath, refuseSymlink } from "./chosen-path.js";
import { type Edited, editVault } from "./edit.js";
import { inVaultTerms } from "./names.js";
import { findNote } from "./open-note.js";
import { Relinker } from "./relink.js";

export interface Relinked {
  /** The notes whose links were rewritten. */
  relinked: string[];
  /** The notes that could not be read or written, whose links may be stale. */
  problems: string[];
}

export interface Moved extends Edited, Relinked {
  from: string;
}

/** Rewrites the links that `moves`, just made, would lead elsewhere. `paths` are the vault's notes before them. */
export function followMoves(writer: VaultWriter, paths: string[], moves: Map<string, string>): Relinked {
  const relinker = new Relinker(writer.context.vault, paths, moves);
  const result: Relinked = { relinked: [], problems: [] };
  for (const path of moves.size > 0 ? paths.toSorted() : []) {
    const now = relinker.moved(path);
    try {
      if (writer.update(now, (text) => text && relinker.rewrite(path, text))) result.relinked.push(now);
    } catch (error) {
      result.problems.push(`The links in ${now} were not rewritten: ${describeError(error)}`);
    }
  }
  return result;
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

/** Moves or renames a note, and rewrites the links that would otherwise lead elsewhere, its own included. */
export async function moveNote(context: Context, reference: string, destination: string): Promise<Moved> {
  const { vault } = context;
  const from = await findNote(context, reference);
  const to = destinationOf(vault, from, destination);
  if (to === from) throw new MementoError("bad-input", `The note is at ${to} already`, "Give another name or folder.");
  refuseSymlink(vault, from);
  return editVault(context, (writer) => {
    const paths = listNotePaths(vault);
    const occupant = paths.find((path) => path !== from && nameKey(path) === nameKey(to));
    if (occupant) throw new MementoError("conflict", `${occupant} exists already`, "Choose another name.");
    writer.describe(`Move ${idOf(from)} to ${idOf(to)}`);
    writer.move(from, to);
    return { path: to, from, ...followMoves(writer, paths, new Map([[from, to]])) };
  });
}
