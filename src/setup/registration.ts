import type { Folders } from "../config/folders.js";
import { type InstallRecord, launcherPath } from "../config/install-record.js";
import { shellWord } from "../core/text.js";
import type { ClaudeSettings, Hook } from "./claude-settings.js";

/** Without one, Claude Code ends a SessionEnd hook after 1.5 seconds. */
const TIMEOUT_SECONDS = 10;

const commandOf = ({ handler }: Hook): string => (typeof handler.command === "string" ? handler.command : "");

export function wantedHooks(folders: Folders, _recall: InstallRecord["recall"]): Hook[] {
  const hook = (event: string, name: string): Hook => ({
    event,
    handler: { type: "command", command: `${shellWord(launcherPath(folders))} hook ${name}`, timeout: TIMEOUT_SECONDS },
  });
  return [hook("SessionStart", "session-start"), hook("PreCompact", "pre-compact"), hook("SessionEnd", "session-end")];
}

export const isOurs = (hook: Hook): boolean => /\/memento\/bin\/memento'? hook [a-z-]+$/.test(commandOf(hook));

export const isMementoVaults = (hook: Hook): boolean =>
  /\/(?:memento-triage|vault-briefing|vault-recall|vault-tool-context)\.py\b/.test(commandOf(hook));

/** The user may have changed a time-out; that is still our hook. */
const isSame = (a: Hook, b: Hook): boolean => a.event === b.event && commandOf(a) === commandOf(b);

export function missingHooks(settings: ClaudeSettings, wanted: Hook[]): Hook[] {
  const present = settings.hooks();
  return wanted.filter((hook) => !present.some((other) => isSame(hook, other)));
}

/** Makes our hooks exactly `wanted`, and leaves everyone else's. */
export function registerHooks(settings: ClaudeSettings, wanted: Hook[]): void {
  settings.remove((hook) => isOurs(hook) && !wanted.some((other) => isSame(hook, other)));
  for (const hook of missingHooks(settings, wanted)) settings.add(hook);
}
