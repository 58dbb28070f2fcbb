import { join } from "node:path";
import { readRecord, writeRecord } from "../core/files.js";
import type { Folders } from "./folders.js";

const INSTALL_FORMAT = 1;

/** Memento serves this agent besides Claude Code. */
export interface InstalledAgent {
  name: string;
  /** The agent's settings are in this folder. */
  folder: string;
  /** The install found the agent's program here. A worker's PATH may not lead to it. */
  program?: string;
  /** These two list the files and containers that the agent lacked, as `createdByFolder` and `serverFiles` do. */
  createdForHooks: string[];
  createdForServer: string[];
}

/** The record holds what `install` found and added, so that `uninstall` removes exactly that. */
export interface InstallRecord {
  version: string;
  /** This is the time of the first install. The sweep looks no further back. */
  installedAt: number;
  /** These mark the transcripts that an install found while its clock was behind. */
  earlierTranscripts?: string[];
  vault: string;
  claudePath?: string;
  claudeFolders: string[];
  /** These Claude Code folders have the plugin's hooks, and at most the warm one in their settings. */
  pluginFolders?: string[];
  /** These have hooks in their settings, and the plugin's skills in place of our copies. */
  skillsFromPlugin?: string[];
  /** We wrote these files outside our own folder. Each has the fingerprint of what we wrote. */
  files: Record<string, string>;
  /** We had to make these folders. */
  folders: string[];
  /**
   * For each Claude Code folder, this lists which of `file`, `hooks`, `hooks.<Event>`, `permissions`,
   * `permissions.allow` and `permissions.allow.<rule>` its settings lacked before the install.
   */
  createdByFolder?: Record<string, string[]>;
  /** A record from 0.2.0 has one such list for all the folders that it installed into. */
  createdInSettings: string[];
  /** We registered the MCP server in these files. Each lists which of `file` and `mcpServers` it lacked. */
  serverFiles?: Record<string, string[]>;
  agents?: InstalledAgent[];
  /** The person said no when these agents were offered. */
  declinedAgents?: string[];
  link?: string;
  recall: "off" | "command" | "warm";
  /** This is the answer to the offer to allow our read-only MCP tools. It is missing until there is one. */
  allowsTools?: boolean;
  /** Only the plugin has installed so far, so the person has not had the offers of a first install. */
  awaitsOffers?: boolean;
  /** `semantic on` chose the warm path, so `semantic off` leaves it again. */
  isWarmForSemantic?: boolean;
}

export const createdIn = (record: InstallRecord | undefined, claudeFolder: string): string[] =>
  record?.createdByFolder?.[claudeFolder] ?? record?.createdInSettings ?? [];

export const installRecordPath = (folders: Folders): string => join(folders.data, "install.json");

/** Hooks and the link on the PATH run this script. It stays where it is across upgrades. */
export const launcherPath = (folders: Folders): string => join(folders.data, "bin", "memento");

export function readInstallRecord(folders: Folders): InstallRecord | undefined {
  return readRecord<InstallRecord>(installRecordPath(folders), INSTALL_FORMAT);
}

export function writeInstallRecord(folders: Folders, record: InstallRecord): void {
  writeRecord(installRecordPath(folders), INSTALL_FORMAT, record);
}
