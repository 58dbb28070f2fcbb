import type { Context } from "../config/context.js";
import { expandPath } from "../config/folders.js";
import type { Selection } from "../notes/selection.js";

export type FilterOptions = Omit<Selection, "tags"> & { tag?: string[] };

export function selectionOf({ folders }: Context, { tag, project, ...rest }: FilterOptions): Selection {
  const isFolder = project !== undefined && /^(?:\.\.?|~)(?:\/|$)/.test(project);
  return { ...rest, tags: tag, project: isFolder ? expandPath(project, folders.home, ".") : project };
}
