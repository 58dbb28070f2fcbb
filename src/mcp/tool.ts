import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { Context } from "../config/context.js";
import { expandPath } from "../config/folders.js";
import { describeError } from "../core/errors.js";
import { redact } from "../core/redact/redact.js";

/** Adds tools to the server. Each call loads its context anew, since settings change while the server lives. */
export type ToolSet = (server: Pick<McpServer, "registerTool">, loadContext: () => Promise<Context>) => void;

export const textResult = (text: string): CallToolResult => ({ content: [{ type: "text", text }] });

/** The result of `work` as JSON, or its failure as one line that the agent can act on. */
export async function jsonResult(work: () => Promise<unknown>): Promise<CallToolResult> {
  try {
    return textResult(JSON.stringify(await work()));
  } catch (error) {
    return { ...textResult(describeError(error, redact)), isError: true };
  }
}

export const READS = { readOnlyHint: true, openWorldHint: false };
/** No tool replaces or removes what is there. */
export const ADDS = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };

/** Where the agent works: the folder that it names, or the one that its client started the server in. */
export const workingFolder = ({ env, folders }: Context, cwd?: string): string =>
  expandPath(cwd || env.CLAUDE_PROJECT_DIR || ".", folders.home, ".");
