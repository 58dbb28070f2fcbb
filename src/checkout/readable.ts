import { isAbsolute } from "node:path";
import type { Context } from "../config/context.js";
import { isExcluded } from "../config/off-switches.js";
import { isInside, realPath, statOf } from "../core/files.js";

/** A session may start in the home folder, but Memento must not search that as a project. */
export function mayRead(context: Context, root: string): boolean {
  if (!isAbsolute(root) || isInside(realPath(root), realPath(context.folders.home))) return false;
  return statOf(root)?.isDirectory() === true && !isExcluded(context, root);
}
