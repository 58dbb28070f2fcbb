import { isDeepStrictEqual } from "node:util";
import { registration } from "../coding-agents/claude/registration.js";
import type { Folders } from "../config/folders.js";
import type { InstallRecord } from "../config/install-record.js";
import type { ClaudeSettings } from "./claude-settings.js";
import type { Handler, Hook } from "./hooks-file.js";
import { isDirectCommand, isLaunchCommand, launchCommand } from "./launch-command.js";
import { SERVER_NAME } from "./mcp-servers.js";

const WARM_TOOL = "memento_hook";
/** `plugin/run.sh` looks for this name in the settings. */
const PLUGIN_SERVER_IN_HOOKS = "plugin:memento:memento";
const OF_FILE = { file_path: "tool_input.file_path", notebook_path: "tool_input.notebook_path", agent_id: "agent_id" };
/** The MCP server can answer these hooks, given these fields. */
const WARM_FIELDS: Record<string, Record<string, string>> = {
  prompt: { prompt: "prompt", transcript_path: "transcript_path" },
  tool: { tool_name: "tool_name", command: "tool_input.command", ...OF_FILE },
  failure: { error: "error", ...OF_FILE },
};

const commandOf = ({ handler }: Hook): string => (typeof handler.command === "string" ? handler.command : "");
const argumentsOf = (hook: Hook): string | undefined =>
  /\/memento\/bin\/memento'? (hook [a-z-]+)$/.exec(commandOf(hook))?.[1];

export const isWarm = ({ handler }: Hook): boolean => handler.type === "mcp_tool" && handler.tool === WARM_TOOL;

/** Claude Code fills each `${field}` from the hook's payload. */
function warmHandler(fields: Record<string, string>): Handler {
  const wanted = Object.entries({ ...fields, session_id: "session_id", cwd: "cwd" });
  const input = Object.fromEntries(wanted.map(([name, field]) => [name, `\${${field}}`]));
  return { type: "mcp_tool", server: SERVER_NAME, tool: WARM_TOOL, input };
}

export function wantedHooks(folders: Folders, recall: InstallRecord["recall"]): Hook[] {
  return registration.hooks
    .filter(({ isForRecall }) => recall !== "off" || !isForRecall)
    .map(({ event, hook, matcher, timeout }) => {
      const fields = recall === "warm" && WARM_FIELDS[hook];
      const handler = fields
        ? warmHandler(fields)
        : { type: "command", command: launchCommand(folders, `hook ${hook}`) };
      return { event, matcher, handler: { ...handler, timeout } };
    });
}

/**
 * A plugin's hooks are the same for everyone, so its warm path is one hook in the settings, which calls the plugin's
 * server. That hook can do nothing once the plugin is gone.
 */
export const warmHooksForPlugin = (folders: Folders): Hook[] =>
  wantedHooks(folders, "warm")
    .filter(({ event }) => event === "UserPromptSubmit")
    .map((hook) => ({ ...hook, handler: { ...hook.handler, server: PLUGIN_SERVER_IN_HOOKS } }));

export const isOurs = (hook: Hook): boolean => isWarm(hook) || argumentsOf(hook) !== undefined;

export const replacesPlugin = (hook: Hook): boolean => isOurs(hook) && hook.handler.server !== PLUGIN_SERVER_IN_HOOKS;

export const isMementoVaults = (hook: Hook): boolean =>
  /\/(?:memento-triage|vault-briefing|vault-recall|vault-tool-context)\.py\b/.test(commandOf(hook));

export const eventsOf = (hooks: Hook[]): string => hooks.map(({ event }) => event).join(", ");

const hasSameOccasion = (present: Hook, wanted: Hook): boolean =>
  present.event === wanted.event && (wanted.matcher === undefined || present.matcher === wanted.matcher);

/** The user may have changed a time-out; that is still our hook. */
function isCurrent(present: Hook, wanted: Hook, folders: Folders): boolean {
  if (!hasSameOccasion(present, wanted)) return false;
  return isWarm(wanted)
    ? isWarm(present) &&
        present.handler.server === wanted.handler.server &&
        isDeepStrictEqual(present.handler.input, wanted.handler.input)
    : isLaunchCommand(commandOf(present), folders, argumentsOf(wanted) ?? "");
}

const doesTheJob = (present: Hook, wanted: Hook, folders: Folders): boolean =>
  isCurrent(present, wanted, folders) ||
  (hasSameOccasion(present, wanted) && isDirectCommand(commandOf(present), folders, argumentsOf(wanted) ?? ""));

/** A wanted hook is missing if no registered hook does its work in this home. */
export function missingHooks(settings: ClaudeSettings, wanted: Hook[], folders: Folders): Hook[] {
  const present = settings.hooks();
  return wanted.filter((hook) => !present.some((other) => doesTheJob(other, hook, folders)));
}

/** A registered hook of ours is a stray if it does the work of none of `wanted`. */
export const strayHooks = (settings: ClaudeSettings, wanted: Hook[], folders: Folders): Hook[] =>
  settings.hooks().filter((hook) => isOurs(hook) && !wanted.some((other) => doesTheJob(hook, other, folders)));

/** Our hooks become exactly `wanted`, and everyone else's stay. */
export function registerHooks(settings: ClaudeSettings, wanted: Hook[], folders: Folders): void {
  const outdated = settings.remove((hook) => isOurs(hook) && !wanted.some((other) => isCurrent(hook, other, folders)));
  for (const hook of missingHooks(settings, wanted, folders)) {
    const timeout = outdated.find(({ event }) => event === hook.event)?.handler.timeout ?? hook.handler.timeout;
    settings.add({ ...hook, handler: { ...hook.handler, timeout } });
  }
}
