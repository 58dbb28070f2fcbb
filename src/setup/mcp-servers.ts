import { join } from "node:path";
import type { Folders } from "../config/folders.js";
import { launcherPath } from "../config/install-record.js";
import { isObject, realPath } from "../core/files.js";
import { appendJson, removeJson } from "./json-edit.js";
import { JsonFile } from "./json-file.js";
import { isLaunchCommand, launchCommand } from "./launch-command.js";

export const SERVER_NAME = "memento";

/** These are the command and arguments of a server's entry. */
const wordsOf = (server: unknown): string[] =>
  isObject(server) ? [server.command, server.args].flat().map(String) : [];

export const isOurServer = (server: unknown): boolean =>
  wordsOf(server).some((word) => /\/memento\/bin\/memento(?: mcp)?$/.test(word));

/** This class edits the user's MCP servers in a JSON file, such as Claude Code's `.claude.json`. */
export class McpServers extends JsonFile {
  /** This is the entry that has our server's name, whoever owns it. */
  get server(): unknown {
    return this.servers()[SERVER_NAME];
  }

  get isTaken(): boolean {
    return this.server !== undefined && !this.isOurs;
  }

  get isOurs(): boolean {
    return isOurServer(this.server);
  }

  /** The entry passes if it starts the Memento of this home, and not only that of another home that shares the file. */
  startsHere(folders: Folders): boolean {
    const [command, , script = ""] = wordsOf(this.server);
    return command === launcherPath(folders) || isLaunchCommand(script, folders, "mcp");
  }

  add(folders: Folders): void {
    if (this.startsHere(folders)) return;
    // A plain ~/.claude.json is one machine's own, unless another home has been at it.
    const mayBeShared = this.isOurs || realPath(this.path) !== join(realPath(folders.home), ".claude.json");
    const start = mayBeShared
      ? { command: "/bin/sh", args: ["-c", launchCommand(folders, "mcp")] }
      : { command: launcherPath(folders), args: ["mcp"] };
    this.set({ type: "stdio", ...start });
  }

  set(server: Record<string, unknown>): void {
    this.remove([]);
    if (this.values.mcpServers === undefined) {
      this.text = appendJson(this.text, [], {}, "mcpServers");
      this.created.push("mcpServers");
    }
    this.text = appendJson(this.text, ["mcpServers"], server, SERVER_NAME);
  }

  remove(created: string[]): void {
    if (!this.isOurs) return;
    this.text = removeJson(this.text, ["mcpServers", SERVER_NAME]);
    const isEmpty = Object.keys(this.servers()).length === 0;
    if (isEmpty && created.includes("mcpServers")) this.text = removeJson(this.text, ["mcpServers"]);
  }

  protected flaw({ mcpServers = {} }: Record<string, unknown>): string | undefined {
    return isObject(mcpServers) ? undefined : "has `mcpServers` that are not an object";
  }

  private servers(): Record<string, unknown> {
    return (this.values.mcpServers ?? {}) as Record<string, unknown>;
  }
}

/**
 * The result is undefined when the file cannot be edited. The file is Claude Code's own, and no reason to fail an
 * install or an uninstall.
 */
export function readServers(file: string): McpServers | undefined {
  try {
    return new McpServers(file);
  } catch {
    return undefined;
  }
}

/** The file is read anew, since a running Claude Code rewrites it often. */
export function removeServer(file: string, created: string[] = []): void {
  const servers = new McpServers(file);
  servers.remove(created);
  servers.save({ removeIfEmpty: created.includes("file") });
}
