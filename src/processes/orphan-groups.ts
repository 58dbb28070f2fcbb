import { join } from "node:path";
import type { Folders } from "../config/folders.js";
import { listFolder, readRecord, removeFile, writeRecord } from "../core/files.js";
import { hasStartTime, isAbandoned, isRunning, pidOf, processIdentity } from "../core/process-identity.js";
import { DAY_MS } from "../core/time.js";

const GROUP_FORMAT = 1;

const groupsFolder = (folders: Folders): string => join(folders.state, "model-processes");
const groupPath = (folders: Folders, pid: number): string => join(groupsFolder(folders), `${pid}.json`);

export function endGroup(pid: number | undefined): void {
  try {
    if (pid) process.kill(-pid, "SIGKILL");
  } catch {
    // It has ended by itself.
  }
}

export function rememberGroup(folders: Folders, pid: number): void {
  writeRecord(groupPath(folders, pid), GROUP_FORMAT, {
    leader: processIdentity(pid),
    owner: processIdentity(process.pid),
  });
}

export function forgetGroup(folders: Folders, pid: number): void {
  removeFile(groupPath(folders, pid));
}

/** Ends the programs that a killed worker left running, where their start time proves them to be ours. */
export function endOrphanGroups(folders: Folders): void {
  for (const name of listFolder(groupsFolder(folders))) {
    const path = join(groupsFolder(folders), name);
    const group = readRecord<{ leader: string; owner: string }>(path, GROUP_FORMAT);
    if (group && !isAbandoned(group.owner, path, DAY_MS)) continue;
    if (group && hasStartTime(group.leader) && isRunning(group.leader)) endGroup(pidOf(group.leader));
    removeFile(path);
  }
}
