import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { Adapter } from "../coding-agents/adapter.js";
import { ADAPTERS } from "../coding-agents/adapters.js";
import { AGENT_VARIABLES, loadContext } from "../config/context.js";
import { findFolders } from "../config/folders.js";
import { readInstallRecord } from "../config/install-record.js";
import { VERSION } from "../core/package.js";
import { problemText } from "../core/problem-text.js";
import { usesPostgres } from "../postgres/settings.js";
import { logActivity } from "../queue/activity-log.js";
import { type Shape, withTypedArguments } from "./arguments.js";
import type { ToolSet } from "./tool.js";
import { addAppendTool } from "./tools/append.js";
import { addCaptureTool } from "./tools/capture.js";
import { addConversationTools } from "./tools/conversations.js";
import { addFeedbackTool } from "./tools/feedback.js";
import { addGetTool } from "./tools/get.js";
import { addHookTool } from "./tools/hook.js";
import { addListTool } from "./tools/list.js";
import { addSearchTool } from "./tools/search.js";
import { addStatusTool } from "./tools/status.js";
import { addStoreTool } from "./tools/store.js";
import { addTimelineTool } from "./tools/timeline.js";
import { LineTransport } from "./transport.js";
import { warmModels } from "./warm/warm-models.js";

const TOOL_SETS: ToolSet[] = [
  addSearchTool,
  addGetTool,
  addListTool,
  addTimelineTool,
  addConversationTools,
  addStoreTool,
  addAppendTool,
  addCaptureTool,
  addFeedbackTool,
  addStatusTool,
  addHookTool,
];

/** The server uses standard input and output, which are all that keep the process alive. */
export async function serve(dir: string | undefined): Promise<void> {
  // Claude Code does not start a server again, so nothing that goes wrong in one call may end this one.
  const survive = (error: unknown): void =>
    logActivity(findFolders(process.env), "server error", { problem: problemText(error) });
  process.on("uncaughtException", survive).on("unhandledRejection", survive);

  const server = new McpServer({ name: "memento", version: VERSION });
  const client = (): Adapter | undefined =>
    Object.values(ADAPTERS).find(({ mcpClient }) => mcpClient === server.server.getClientVersion()?.name);
  const shapes = new Map<unknown, Shape>();
  const registerTool: McpServer["registerTool"] = (name, config, answer) => {
    shapes.set(name, config.inputSchema as Shape);
    const answerClient = async (...call: unknown[]): Promise<CallToolResult> => {
      const result = await (answer as (...call: unknown[]) => Promise<CallToolResult>)(...call);
      return client()?.needsStructuredContent ? { ...result, structuredContent: { content: result.content } } : result;
    };
    return server.registerTool(name, config, answerClient as typeof answer);
  };
  // Not every agent gives a server the variable by which its commands are known.
  const loadForClient = () => {
    const agent = client();
    return loadContext(agent ? { ...process.env, [AGENT_VARIABLES[agent.name]]: "1" } : process.env, dir);
  };
  for (const addTools of TOOL_SETS) addTools({ registerTool }, loadForClient);
  await server.connect(
    new LineTransport(process.stdin, process.stdout, (message) => withTypedArguments(message, shapes)),
  );
  const context = await loadContext(process.env, dir);
  // Only the warm path has prompts to answer. A search loads the models when it comes.
  if (readInstallRecord(context.folders)?.recall === "command") return;
  if (context.settings.semantic_search) warmModels.preload(context);
  if (usesPostgres(context)) (await import("./warm/warm-postgres.js")).connectEarly(context);
}
