import { isAbsolute } from "node:path";
import type { Context } from "../config/context.js";
import { isExcluded } from "../config/off-switches.js";
import { isInside, realPath, statOf } from "../core/files.js";

/** Whether to look into a project's folder. A session may start in the home folder, but that is not ours to search. */
export function mayRead(context: Context, root: string): boolean {
  if (!isAbsolute(root) || isInside(realPath(root), realPath(context.folders.home))) return false;
  return statOf(root)?.isDirectory() === true && !isExcluded(context, root);
}
