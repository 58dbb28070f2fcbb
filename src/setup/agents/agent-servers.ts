import { join } from "node:path";
import type { Adapter } from "../../coding-agents/adapter.js";
import type { Folders } from "../../config/folders.js";
import { launcherPath } from "../../config/install-record.js";
import { isObject, realPath } from "../../core/files.js";
import { McpServers } from "../mcp-servers.js";
import { TomlServers } from "./toml-servers.js";

/** An agent's settings, with its MCP servers, are edited in memory until they are saved. */
export interface ServersFile {
  readonly path: string;
  readonly values: Record<string, unknown>;
  /** This is the entry that has our server's name, whoever owns it. */
  readonly server: unknown;
  readonly isReadOnly: boolean;
  readonly created: string[];
  set(server: Record<string, unknown>): void;
  remove(created: string[]): void;
  save(options?: { removeIfEmpty?: boolean }): void;
}

export function openServers({ registration, title }: Adapter, folder: string): ServersFile {
  const path = join(folder, registration.settingsFile);
  return path.endsWith(".toml") ? new TomlServers(path) : new McpServers(path, title);
}

export const serverEntry = (folders: Folders, { registration }: Adapter): Record<string, unknown> => ({
  command: launcherPath(folders),
  args: ["mcp"],
  ...registration.serverFields,
});

/** The user may have registered the link on their PATH by hand. */
export const startsHere = ({ server }: ServersFile, folders: Folders): boolean =>
  isObject(server) && realPath(String(server.command)) === realPath(launcherPath(folders));
