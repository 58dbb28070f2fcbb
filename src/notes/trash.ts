import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { listFolder } from "../core/files.js";
import { requireFolder } from "../search/fresh-index.js";
import { readNote } from "../vault/note.js";
import { idOf, listNotePaths, stemOf, TRASH } from "../vault/paths.js";
import type { VaultWriter } from "../vault/writer.js";
import { refuseSymlink } from "./chosen-path.js";
import { type Edited, editVault } from "./edit.js";
import type { NamedNote } from "./names.js";
import { findNote } from "./open-note.js";

/** A file that is trashed while an earlier one of its name lies there is numbered. */
const NUMBER = /\.trashed-(\d+)(?=\.[^./]*$|$)/;

const numberOf = (path: string): number => Number(NUMBER.exec(path)?.[1] ?? 1);

export interface TrashedNote extends NamedNote {
  /** This is the note's path in the trash. It is restored to `path`. */
  trashed: string;
}

/** The trash has the same folders as the vault. */
export function placeInTrash(vault: string, path: string): string {
  const { dir, base, name, ext } = posix.parse(`${TRASH}/${path}`);
  const earlier = listFolder(join(vault, dir)).filter((entry) => entry.replace(NUMBER, "") === base);
  const last = Math.max(0, ...earlier.map(numberOf));
  return `${dir}/${last === 0 ? base : `${name}.trashed-${last + 1}${ext}`}`;
}

/** The result is the file's path in the trash. */
export function moveToTrash(writer: VaultWriter, path: string): string {
  const trashed = placeInTrash(writer.context.vault, path);
  writer.move(path, trashed);
  return trashed;
}

export async function trashNote(context: Context, reference: string): Promise<Edited & { trashed: string }> {
  const path = await findNote(context, reference);
  refuseSymlink(context.vault, path);
  return editVault(context, (writer) => {
    writer.describe(`Trash ${idOf(path)}`);
    return { path, trashed: moveToTrash(writer, path) };
  });
}

function namesOf(vault: string, trashed: string, path: string): Pick<NamedNote, "title" | "aliases"> {
  try {
    const { title, aliases } = readNote(vault, trashed);
    return { title: title === stemOf(trashed) ? stemOf(path) : title, aliases };
  } catch {
    return { title: stemOf(path), aliases: [] };
  }
}

/** For each path, only the note that was trashed last can be restored. */
export function listTrash(context: Context): TrashedNote[] {
  requireFolder(context);
  const files = listNotePaths(join(context.vault, TRASH)).sort((a, b) => numberOf(a) - numberOf(b));
  const newest = new Map(files.map((file) => [file.replace(NUMBER, ""), `${TRASH}/${file}`]));
  return [...newest]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([path, trashed]) => ({ path, trashed, ...namesOf(context.vault, trashed, path) }));
}

export function restoreFromTrash(writer: VaultWriter, { path, trashed }: TrashedNote): Edited {
  if (existsSync(join(writer.context.vault, path)))
    throw new MementoError("conflict", `Another note is at ${path} now`, "Move it with `memento mv` first.");
  writer.describe(`Restore ${idOf(path)}`);
  writer.move(trashed, path);
  return { path };
}
