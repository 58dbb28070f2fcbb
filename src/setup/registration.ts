import { isDeepStrictEqual } from "node:util";
import type { Folders } from "../config/folders.js";
import type { InstallRecord } from "../config/install-record.js";
import type { ClaudeSettings, Handler, Hook } from "./claude-settings.js";
import { isDirectCommand, isLaunchCommand, launchCommand } from "./launch-command.js";
import { SERVER_NAME } from "./mcp-servers.js";

/** Without a time-out, Claude Code ends a SessionEnd hook after 1.5 seconds. */
const TIMEOUT_SECONDS = 10;

const WARM_TOOL = "memento_hook";
const WATCHED_TOOLS = "Read|Edit|MultiEdit|Write|NotebookEdit|Bash";

const commandOf = ({ handler }: Hook): string => (typeof handler.command === "string" ? handler.command : "");
const argumentsOf = (hook: Hook): string | undefined =>
  /\/memento\/bin\/memento'? (hook [a-z-]+)$/.exec(commandOf(hook))?.[1];

export const isWarm = ({ handler }: Hook): boolean => handler.type === "mcp_tool" && handler.tool === WARM_TOOL;

/** Claude Code fills each `${field}` from the hook's payload. */
function warmHandler(fields: Record<string, string>): Handler {
  const wanted = Object.entries({ ...fields, session_id: "session_id", cwd: "cwd" });
  const input = Object.fromEntries(wanted.map(([name, field]) => [name, `\${${field}}`]));
  return { type: "mcp_tool", server: SERVER_NAME, tool: WARM_TOOL, input, timeout: TIMEOUT_SECONDS };
}

export function wantedHooks(folders: Folders, recall: InstallRecord["recall"]): Hook[] {
  const command = (name: string): Handler => ({
    type: "command",
    command: launchCommand(folders, `hook ${name}`),
    timeout: TIMEOUT_SECONDS,
  });
  const forCapture = [
    { event: "SessionStart", handler: command("session-start") },
    { event: "Stop", handler: command("stop") },
    { event: "PreCompact", handler: command("pre-compact") },
    { event: "SessionEnd", handler: command("session-end") },
  ];
  if (recall === "off") return forCapture;
  const ofFile = { file_path: "tool_input.file_path", notebook_path: "tool_input.notebook_path", agent_id: "agent_id" };
  const [prompt, tool, failure] =
    recall === "warm"
      ? [
          warmHandler({ prompt: "prompt", transcript_path: "transcript_path" }),
          warmHandler({ tool_name: "tool_name", command: "tool_input.command", ...ofFile }),
          warmHandler({ error: "error", ...ofFile }),
        ]
      : [command("prompt"), command("tool"), command("failure")];
  return [
    ...forCapture,
    { event: "UserPromptSubmit", handler: prompt },
    { event: "PreToolUse", matcher: WATCHED_TOOLS, handler: tool },
    { event: "PostToolUseFailure", handler: failure },
    { event: "SubagentStart", handler: command("subagent-start") },
  ];
}

export const isOurs = (hook: Hook): boolean => isWarm(hook) || argumentsOf(hook) !== undefined;

export const isMementoVaults = (hook: Hook): boolean =>
  /\/(?:memento-triage|vault-briefing|vault-recall|vault-tool-context)\.py\b/.test(commandOf(hook));

export const eventsOf = (hooks: Hook[]): string => hooks.map(({ event }) => event).join(", ");

const hasSameOccasion = (present: Hook, wanted: Hook): boolean =>
  present.event === wanted.event && (wanted.matcher === undefined || present.matcher === wanted.matcher);

/** The user may have changed a time-out; that is still our hook. */
function isCurrent(present: Hook, wanted: Hook, folders: Folders): boolean {
  if (!hasSameOccasion(present, wanted)) return false;
  return isWarm(wanted)
    ? isWarm(present) && isDeepStrictEqual(present.handler.input, wanted.handler.input)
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
