import { isAbsolute } from "node:path";
import { knownCheckouts } from "../checkout/checkout-state.js";
import { mayRead } from "../checkout/readable.js";
import type { Context } from "../config/context.js";
import { withFreshIndex } from "../search/fresh-index.js";
import { readNote } from "../vault/note.js";
import { findProject } from "../vault/project.js";

/** Each project's name, in lower case, maps to the paths of its current notes. */
export async function notesByProject(context: Context, withIndex = withFreshIndex): Promise<Map<string, string[]>> {
  const sql = `SELECT project, json_group_array(path) AS paths FROM notes
    WHERE project IS NOT NULL AND role = 'note' AND successor IS NULL GROUP BY project ORDER BY project`;
  const rows = await withIndex(context, (database) => database.all<{ project: string; paths: string }>(sql));
  return new Map(rows.map(({ project, paths }) => [project, (JSON.parse(paths) as string[]).sort()]));
}

/** A project's checkout is sought in `here`, where it was last worked on, and where memento-vault's notes say. */
export function checkoutFinder(context: Context, here: string): (name: string, notes: string[]) => string | undefined {
  const projectsAt = (folders: string[]): { name: string; root: string }[] =>
    folders.filter((folder) => mayRead(context, folder)).map((folder) => findProject(context, folder));
  const known = projectsAt([here, ...knownCheckouts(context.folders)]);
  const writtenIn = (path: string): string[] => {
    try {
      return [readNote(context.vault, path).project ?? ""].filter(isAbsolute);
    } catch {
      return [];
    }
  };
  return (name, notes) => {
    const isIt = (project: { name: string }): boolean => project.name.toLowerCase() === name;
    return (known.find(isIt) ?? projectsAt([...new Set(notes.flatMap(writtenIn))]).find(isIt))?.root;
  };
}
