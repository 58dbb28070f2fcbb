import { lstatSync } from "node:fs";
import { join } from "node:path";
import { type Context, isRunByAgent } from "../../config/context.js";
import { shortenPath } from "../../config/folders.js";
import { isInside, realPath, statOf } from "../../core/files.js";
import { isWritable } from "../../core/writable.js";
import type { Finding } from "./finding.js";

const CAPTURE_FOLDERS = ["notes", "fleeting", "projects"];
const MAKE_REAL = "Put a real folder in its place. To keep notes elsewhere, move the whole vault and set vault_path.";

function obstacleAt(context: Context, path: string): Pick<Finding, "detail" | "mend"> | undefined {
  const entry = lstatSync(path, { throwIfNoEntry: false });
  if (entry && !statOf(path)?.isDirectory())
    return { detail: entry.isSymbolicLink() ? "is a link to a missing folder" : "is not a folder", mend: MAKE_REAL };
  if (!isInside(realPath(context.vault), realPath(path)))
    return {
      detail: `leads out of the vault, to ${shortenPath(realPath(path), context.folders.home)}`,
      mend: MAKE_REAL,
    };
  // An agent's sandbox binds this command and not the worker.
  if (!isWritable(path) && !isRunByAgent(context)) return { detail: "is read-only", mend: `Make ${path} writable.` };
  return undefined;
}

/** The folders that a capture writes to and could not. */
export function blockedFolders(context: Context): Finding[] {
  if (context.vault !== context.ownVault) return [];
  return CAPTURE_FOLDERS.flatMap((name) => {
    const obstacle = obstacleAt(context, join(context.vault, name));
    if (!obstacle) return [];
    return {
      level: "problem",
      detail: `${name}/ ${obstacle.detail}, so captures cannot be saved`,
      mend: obstacle.mend,
    };
  });
}
