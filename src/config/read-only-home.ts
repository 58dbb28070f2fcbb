import { chmodSync, copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { isInside, makePrivateFolder, statOf, unlessMissing } from "../core/files.js";
import { isWritable } from "../core/writable.js";
import type { Context } from "./context.js";
import { shortenPath } from "./folders.js";

/* An agent's sandbox lets a command write only to the project and to temporary folders. */

/**
 * The caller must only read. SQLite cannot even open a database in a read-only folder, so there `open` gets a context
 * that leads to a copy. The copy leaves the disk as soon as `open` is done, and a connection to it lives on.
 */
export function withReadableDatabase<T>(context: Context, path: string, open: (context: Context) => T): T {
  if (isWritable(dirname(path)) && isWritable(path)) return open(context);
  const kind = isInside(context.folders.cache, path) ? "cache" : "state";
  const scratch = mkdtempSync(join(tmpdir(), "memento-"));
  const remove = (): void => rmSync(scratch, { recursive: true, force: true });
  let opened: T | undefined;
  try {
    const copy = join(scratch, relative(context.folders[kind], path));
    makePrivateFolder(dirname(copy));
    for (const suffix of ["", "-wal", "-journal"]) {
      unlessMissing(() => {
        copyFileSync(path + suffix, copy + suffix);
        chmodSync(copy + suffix, 0o600);
      });
    }
    opened = open({ ...context, folders: { ...context.folders, [kind]: scratch } });
    return opened instanceof Promise ? (opened.finally(remove) as T) : opened;
  } finally {
    if (!(opened instanceof Promise)) remove();
  }
}

/** The result lists the folders that saving a note needs and that cannot be written to from here. */
export function readOnlyFolders({ vault, folders }: Context): string[] {
  return [vault, folders.state, folders.cache]
    .filter((folder) => statOf(folder)?.isFile() !== true && !isWritable(folder))
    .map((folder) => shortenPath(folder, folders.home));
}

export const READ_ONLY_HINT =
  "In an agent's sandbox, save notes with the MCP tool memento_store, run this outside it, or list those folders in " +
  "sandbox.filesystem.allowWrite of Claude Code's settings. Anywhere else, check their permissions.";
