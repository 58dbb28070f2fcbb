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
}

export function findPlace(context: Context, folder: string): Place {
  const { name, root } = findProject(context, folder);
  const repository = findRepository(folder, context.folders.home);
  const isProject = repository !== undefined || existsSync(join(context.vault, projectIndexPath(name)));
  return { name, project: name.toLowerCase(), root, branch: repository?.branch, isProject };
}

/** What is true in one project may be false in the next, so another's notes stay out. Outside any project, all apply. */
export function notesFor({ project, isProject }: Place, { database }: Shelf): NoteFilter {
  const isKnown = isProject || database.get("SELECT 1 FROM notes WHERE project = ?", project) !== undefined;
  return recallableIn(isKnown ? project : undefined);
}
