import { join } from "node:path";
import type { Folders } from "../config/folders.js";
import { fingerprint } from "../core/fingerprint.js";

/* Where recall keeps what it told each session. It is known below recall, since forgetting clears it too. */

export const recallFolder = (folders: Folders): string => join(folders.state, "recall");

export const recallPath = (folders: Folders, sessionId: string): string =>
  join(recallFolder(folders), `${fingerprint(sessionId)}.jsonl`);
