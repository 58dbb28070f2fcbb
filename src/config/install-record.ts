import { join } from "node:path";
import { readRecord, writeRecord } from "../core/files.js";
import type { Folders } from "./folders.js";

const INSTALL_FORMAT = 1;

/** What `install` found and added, so that `uninstall` removes exactly that. */
export interface InstallRecord {
  version: string;
  /** The first install: the sweep looks no further back. */
  installedAt: number;
  /** Marks of the transcripts that an install with its clock behind found. */
  earlierTranscripts?: string[];
  vault: string;
  claudePath?: string;
  claudeFolders: string[];
  /** Files that we wrote outside our own folder, each with the fingerprint of what we wrote. */
  files: Record<string, string>;
  /** Folders that we had to make. */
  folders: string[];
  /** Which of `file`, `hooks` and `hooks.<Event>` Claude Code's settings lacked before we came, by its folder. */
  createdByFolder?: Record<string, string[]>;
  /** The same for all the folders that 0.2.0 installed into. */
  createdInSettings: string[];
  /** Each file in which we registered the MCP server, with which of `file` and `mcpServers` it lacked. */
  serverFiles?: Record<string, string[]>;
  link?: string;
  recall: "off" | "command" | "warm";
  /** `semantic on` chose the warm path, so `semantic off` leaves it again. */
  isWarmForSemantic?: boolean;
}

export const createdIn = (record: InstallRecord | undefined, claudeFolder: string): string[] =>
  record?.createdByFolder?.[claudeFolder] ?? record?.createdInSettings ?? [];

export const installRecordPath = (folders: Folders): string => join(folders.data, "install.json");

/** The script that hooks and the link on the PATH run. It stays where it is across upgrades. */
export const launcherPath = (folders: Folders): string => join(folders.data, "bin", "memento");

export function readInstallRecord(folders: Folders): InstallRecord | undefined {
  return readRecord<InstallRecord>(installRecordPath(folders), INSTALL_FORMAT);
}

export function writeInstallRecord(folders: Folders, record: InstallRecord): void {
  writeRecord(installRecordPath(folders), INSTALL_FORMAT, record);
}
