import { join, relative } from "node:path";
import type { Adapter, PlacedHook } from "../../coding-agents/adapter.js";
import type { Folders } from "../../config/folders.js";
import { type InstallRecord, launcherPath } from "../../config/install-record.js";
import { isInside } from "../../core/files.js";
import { shellWord } from "../../core/text.js";
import { type Hook, HooksFile } from "../hooks-file.js";

/**
 * The command names no version, since Codex wants a changed hook trusted again. It has no variable either: Gemini CLI
 * fills those in itself, without quotes.
 */
function commandFor(folders: Folders, args: string): string {
  const path = launcherPath(folders);
  const launcher = isInside(folders.home, path) ? `~/${shellWord(relative(folders.home, path))}` : shellWord(path);
  return `[ -x ${launcher} ] || exit 0; exec ${launcher} ${args}`;
}

export function wantedAgentHooks(folders: Folders, adapter: Adapter, recall: InstallRecord["recall"]): Hook[] {
  return adapter.registration.hooks
    .filter(({ isForRecall }) => recall !== "off" || !isForRecall)
    .map(({ event, hook, matcher, timeout }) => ({
      event,
      matcher,
      handler: {
        ...adapter.registration.hookFields,
        type: "command",
        command: commandFor(folders, `hook ${hook} ${adapter.name}`),
        timeout,
      },
    }));
}

/** The user may have changed a time-out; that is still our hook. */
const isSame = (one: Hook, other: Hook): boolean =>
  one.event === other.event && one.matcher === other.matcher && one.handler.command === other.handler.command;

/** This class edits the hooks of an agent other than Claude Code. */
export class AgentHooks extends HooksFile {
  constructor({ registration, title }: Adapter, folder: string) {
    super(join(folder, registration.hooksFile), title);
  }

  /** A hook that the agent copied from Claude Code's settings names no agent, and counts too. */
  private isOurs({ handler }: Hook): boolean {
    return /\/memento\/bin\/memento'? hook [a-z-]+(?: [a-z-]+)?$/.test(String(handler.command));
  }

  ours(): PlacedHook[] {
    return this.hooks()
      .filter((hook) => this.isOurs(hook))
      .map(({ event, group, index, handler }) => ({
        file: this.path,
        event,
        group,
        index,
        command: String(handler.command),
      }));
  }

  missing(wanted: Hook[]): Hook[] {
    return wanted.filter((hook) => !this.hooks().some((other) => isSame(hook, other)));
  }

  /** Our hooks become exactly `wanted`. New ones go last, since Codex knows a trusted hook by its place. */
  register(wanted: Hook[], created: string[]): void {
    this.remove((hook) => this.isOurs(hook) && !wanted.some((other) => isSame(hook, other)));
    for (const hook of this.missing(wanted)) this.add(hook);
    if (this.isChanged) this.prune([...created, ...this.created]);
  }
}
