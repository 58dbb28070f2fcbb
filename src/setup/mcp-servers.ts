import { join } from "node:path";
import type { Context } from "../config/context.js";
import { isObject } from "../core/files.js";
import { appendJson, removeJson } from "./json-edit.js";
import { JsonFile } from "./json-file.js";

export const SERVER_NAME = "memento";

/** Claude Code keeps this file beside its folder, unless the folder was moved. */
export const serversFile = ({ env, folders }: Context): string =>
  join(env.CLAUDE_CONFIG_DIR ? folders.claude : folders.home, ".claude.json");

/** The user's MCP servers in Claude Code's `.claude.json`. */
export class McpServers extends JsonFile {
  /** The command of the server that has our name, whoever's it is. */
  get command(): string | undefined {
    const server = this.servers()[SERVER_NAME];
    return server === undefined ? undefined : String(isObject(server) && server.command);
  }

  get isOurs(): boolean {
    return this.command?.endsWith("/memento/bin/memento") === true;
  }

  add(command: string): void {
    if (this.command === command) return;
    this.remove([]);
    if (this.values.mcpServers === undefined) {
      this.text = appendJson(this.text, [], {}, "mcpServers");
      this.created.push("mcpServers");
    }
    this.text = appendJson(this.text, ["mcpServers"], { type: "stdio", command, args: ["mcp"] }, SERVER_NAME);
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

/** Undefined when the file cannot be edited. It is Claude Code's own, and no reason to fail an install or an uninstall. */
export function readServers(file: string): McpServers | undefined {
  try {
    return new McpServers(file);
  } catch {
    return undefined;
  }
}

/** Reads the file anew, since a running Claude Code rewrites it often. */
export function removeServer(file: string, created: string[] = []): void {
  const servers = new McpServers(file);
  servers.remove(created);
  servers.save({ removeIfEmpty: created.includes("file") });
}
