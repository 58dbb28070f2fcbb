import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.js";
import { findRepository } from "../core/repository.js";
import { type NoteFilter, recallableIn } from "../search/candidates.js";
import type { Shelf } from "../search/shelves.js";
import { findProject, projectIndexPath } from "../vault/project.js";

/** Where a session works. */
export interface Place {
  /** The project's name, as the vault's files have it. */
  name: string;
  /** The same, as the index has it. */
  project: string;
  root: string;
  branch?: string;
  /** False in a folder that is no repository and that the vault has never heard of. */
  isProject: boolean;
  /** Whether automatic notes wait for review. */
  holdsNew: boolean;
}

export function findPlace(context: Context, folder: string): Place {
  const { name, root } = findProject(context, folder);
  const repository = findRepository(folder, context.folders.home);
  const isProject = repository !== undefined || existsSync(join(context.vault, projectIndexPath(name)));
  return {
    name,
    project: name.toLowerCase(),
    root,
    branch: repository?.branch,
    isProject,
    holdsNew: context.settings.hold_for_review,
  };
}

/** A condition on the table `notes`. Another vault's notes are not this person's to review. */
export const notHeld = ({ holdsNew }: Place, { isExtra }: Pick<Shelf, "isExtra">): string =>
  holdsNew && !isExtra ? "NOT unreviewed" : "1";

/** What is true in one project may be false in the next, so another's notes stay out. Outside any project, all apply. */
export function notesFor(place: Place, shelf: Shelf): NoteFilter {
  const { project, isProject } = place;
  const isKnown = isProject || shelf.database.get("SELECT 1 FROM notes WHERE project = ?", project) !== undefined;
  const { where, values } = recallableIn(isKnown ? project : undefined);
  return { where: `${where} AND ${notHeld(place, shelf)}`, values };
}
