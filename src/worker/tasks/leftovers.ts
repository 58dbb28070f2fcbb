import type { Folders } from "../../config/folders.js";
import { removeStrayCodexHomes } from "../../llm/codex-home.js";
import { endOrphanGroups } from "../../processes/orphan-groups.js";
import { removeStrayDigests } from "../../queue/jobs.js";

/** Ends the programs, and removes the files, that a killed worker left behind. */
export function removeLeftovers(folders: Folders): void {
  endOrphanGroups(folders);
  removeStrayCodexHomes(folders);
  removeStrayDigests(folders);
}
