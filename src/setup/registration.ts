import type { Folders } from "../config/folders.js";
import { type InstallRecord, launcherPath } from "../config/install-record.js";
import { shellWord } from "../core/text.js";
import type { ClaudeSettings, Handler, Hook } from "./claude-settings.js";
import { SERVER_NAME } from "./mcp-servers.js";

/** Without one, Claude Code ends a SessionEnd hook after 1.5 seconds. */
const TIMEOUT_SECONDS = 10;

const WARM_TOOL = "memento_hook";

const commandOf = ({ handler }: Hook): string => (typeof handler.command === "string" ? handler.command : "");
const isWarm = ({ handler }: Hook): boolean => handler.type === "mcp_tool" && handler.tool === WARM_TOOL;

/** Claude Code fills each `${field}` from the hook's payload. */
function warmHandler(fields: Record<string, string>): Handler {
  const wanted = Object.entries({ ...fields, session_id: "session_id", cwd: "cwd" });
  const input = Object.fromEntries(wanted.map(([name, field]) => [name, `\${${field}}`]));
  return { type: "mcp_tool", server: SERVER_NAME, tool: WARM_TOOL, input, timeout: TIMEOUT_SECONDS };
}

export function wantedHooks(folders: Folders, recall: InstallRecord["recall"]): Hook[] {
  const command = (name: string): Handler => ({
    type: "command",
    command: `${shellWord(launcherPath(folders))} hook ${name}`,
    timeout: TIMEOUT_SECONDS,
  });
  const forCapture = [
    { event: "SessionStart", handler: command("session-start") },
    { event: "Stop", handler: command("stop") },
    { event: "PreCompact", handler: command("pre-compact") },
    { event: "SessionEnd", handler: command("session-end") },
  ];
  if (recall === "off") return forCapture;
  const [prompt, read] =
    recall === "warm"
      ? [warmHandler({ prompt: "prompt" }), warmHandler({ file_path: "tool_input.file_path", agent_id: "agent_id" })]
      : [command("prompt"), command("tool")];
  return [
    ...forCapture,
    { event: "UserPromptSubmit", handler: prompt },
    { event: "PreToolUse", matcher: "Read", handler: read },
  ];
}

export const isOurs = (hook: Hook): boolean =>
  isWarm(hook) || /\/memento\/bin\/memento'? hook [a-z-]+$/.test(commandOf(hook));

export const isMementoVaults = (hook: Hook): boolean =>
  /\/(?:memento-triage|vault-briefing|vault-recall|vault-tool-context)\.py\b/.test(commandOf(hook));

/** The user may have changed a time-out; that is still our hook. */
const isSame = (a: Hook, b: Hook): boolean =>
  a.event === b.event && commandOf(a) === commandOf(b) && isWarm(a) === isWarm(b);

export function missingHooks(settings: ClaudeSettings, wanted: Hook[]): Hook[] {
  const present = settings.hooks();
  return wanted.filter((hook) => !present.some((other) => isSame(hook, other)));
}

/** Makes our hooks exactly `wanted`, and leaves everyone else's. */
export function registerHooks(settings: ClaudeSettings, wanted: Hook[]): void {
  settings.remove((hook) => isOurs(hook) && !wanted.some((other) => isSame(hook, other)));
  for (const hook of missingHooks(settings, wanted)) settings.add(hook);
}
