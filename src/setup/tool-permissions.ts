import { createdIn } from "../config/install-record.js";
import { serversFile } from "../llm/claude-settings.js";
import type { ClaudeSettings } from "./claude-settings.js";
import { readServers, SERVER_NAME } from "./mcp-servers.js";
import type { Planner } from "./plan.js";
import { PLUGIN_SERVER } from "./plugin.js";

/** These MCP tools only read. Hooks call `memento_hook` without a dialog, so it needs no rule. */
const READING_TOOLS = ["search", "get", "list", "search_sessions", "why", "timeline", "status"];

const rulesFor = (server: string): string[] => READING_TOOLS.map((tool) => `mcp__${server}__memento_${tool}`);

export const TOOL_RULES = rulesFor(SERVER_NAME);

/**
 * The rules in `settings` come to follow the record, which lists those that we added. The result is the step's
 * description, if there is a change.
 */
export function planToolPermissions({ context, record, short, remark }: Planner, settings: ClaudeSettings) {
  const { claude } = context.folders;
  const file = short(settings.path);
  const created = createdIn(record, claude);
  if (!record.allowsTools || record.recall === "off") {
    const removed = settings.isReadOnly ? [] : settings.disallow(created);
    if (removed.length === 0) return undefined;
    const rest = created.filter((made) => !made.startsWith("permissions"));
    record.createdByFolder = { ...record.createdByFolder, [claude]: rest };
    return `Stop allowing our MCP tools in ${file}`;
  }
  const isForPlugin = record.pluginFolders?.includes(claude);
  // The rules go by the server's name, so they would speak for another program's tools.
  if (!isForPlugin && readServers(serversFile(context))?.isTaken) return undefined;
  const missing = (isForPlugin ? rulesFor(PLUGIN_SERVER) : TOOL_RULES).filter((rule) => !settings.hasRule(rule));
  if (missing.length === 0) return undefined;
  if (!settings.isReadOnly && settings.allow(missing)) return `Allow our read-only MCP tools in ${file}`;
  remark(
    `To use our read-only tools without a dialog, add these to permissions.allow in ${file}: ${missing.join(", ")}`,
  );
  return undefined;
}
