import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { Context } from "../config/context.js";
import { expandPath } from "../config/folders.js";
import { describeError } from "../core/errors.js";
import { redact } from "../core/redact/redact.js";
import { leftOutRemark } from "../notes/agent-access.js";

/**
 * A tool set adds tools to the server. Each call loads its context anew, since settings change while the server lives.
 */
export type ToolSet = (server: Pick<McpServer, "registerTool">, loadContext: () => Promise<Context>) => void;

/** Whatever client started the server, a tool's answer goes to a model. */
export const asAgent = (context: Context): Context => ({
  ...context,
  env: { ...context.env, AI_AGENT: context.env.AI_AGENT || "mcp" },
});

export const textResult = (text: string): CallToolResult => ({ content: [{ type: "text", text }] });

/** The result of `work` becomes JSON. A failure becomes one line that the agent can act on. */
export async function jsonResult(work: () => Promise<unknown>): Promise<CallToolResult> {
  try {
    return textResult(JSON.stringify(await work()));
  } catch (error) {
    return { ...textResult(describeError(error, redact)), isError: true };
  }
}

/** As `jsonResult`, for a list of notes. An empty one is followed by a line that says if notes are held back. */
export async function notesResult(
  loadContext: () => Promise<Context>,
  work: () => Promise<unknown[]>,
): Promise<CallToolResult> {
  let remark: string | undefined;
  const result = await jsonResult(async () => {
    const notes = await work();
    if (notes.length === 0) remark = leftOutRemark(asAgent(await loadContext()));
    return notes;
  });
  return remark ? { content: [...result.content, { type: "text", text: remark }] } : result;
}

export const READS = { readOnlyHint: true, openWorldHint: false };
/** No tool replaces or removes what is there. */
export const ADDS = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };

/** The agent works in the folder that it names, or in the one that its client started the server in. */
export const workingFolder = ({ env, folders }: Context, cwd?: string): string =>
  expandPath(cwd || env.CLAUDE_PROJECT_DIR || ".", folders.home, ".");
