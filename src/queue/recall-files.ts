import { join } from "node:path";
import type { Folders } from "../config/folders.js";
import { listFolder, removeFile } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";

/* Recall keeps here what it told each session. The paths are defined below recall, since forgetting clears them too. */

export const recallFolder = (folders: Folders): string => join(folders.state, "recall");

export const recallPath = (folders: Folders, sessionId: string): string =>
  join(recallFolder(folders), `${fingerprint(sessionId)}.jsonl`);

/** The launcher reads a session's watch list from here, to decide whether a tool call needs Node. */
export const watchFolder = (folders: Folders): string => join(folders.state, "watch");

export const WATCH_LIST_HEADER = "memento-watch 1";

/** A list is only a shortcut: without one the launcher asks Node, which writes it anew. */
export function dropWatchLists(folders: Folders): void {
  for (const name of listFolder(watchFolder(folders))) removeFile(join(watchFolder(folders), name));
}
