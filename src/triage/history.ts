import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Adapter } from "../coding-agents/adapter.js";
import { ADAPTERS, OTHER_AGENTS } from "../coding-agents/adapters.js";
import type { SessionFacts, TranscriptFile } from "../coding-agents/transcript/events.js";
import { transcriptFile } from "../coding-agents/transcript/file.js";
import type { Context } from "../config/context.js";
import { readInstallRecord } from "../config/install-record.js";
import { isInside, listFolder, realPath } from "../core/files.js";

export type Agent = SessionFacts["agent"];

function collect(adapter: Adapter, folder: string, depth: number): TranscriptFile[] {
  try {
    return listFolder(folder).flatMap((name) => {
      const path = join(folder, name);
      if (name.endsWith(".jsonl")) return (adapter.transcript.isSession(name) && transcriptFile(path)) || [];
      return depth > 0 ? collect(adapter, path, depth - 1) : [];
    });
  } catch {
    // One unreadable folder must not hide the others.
    return [];
  }
}

/** The result lists the agent's folder that is in use, and the others that Memento was installed into. */
function foldersOf({ env, folders }: Context, adapter: Adapter): string[] {
  const { claudeFolders = [], agents = [] } = readInstallRecord(folders) ?? {};
  const all =
    adapter.name === "claude"
      ? [folders.claude, ...claudeFolders]
      : [
          adapter.folder(env, folders.home),
          ...agents.flatMap(({ name, folder }) => (name === adapter.name ? folder : [])),
        ];
  return all.filter((folder, index) => all.findIndex((other) => realPath(other) === realPath(folder)) === index);
}

export function listHistory(context: Context, agent: Agent): TranscriptFile[] {
  const adapter = ADAPTERS[agent];
  const { folder, depth } = adapter.transcript.place;
  return foldersOf(context, adapter).flatMap((top) => collect(adapter, join(top, folder), depth));
}

export const listEveryHistory = (context: Context): TranscriptFile[] =>
  Object.values(ADAPTERS).flatMap(({ name }) => listHistory(context, name));

export const isOfOwnLogin = ({ folders }: Context, { path }: TranscriptFile): boolean =>
  isInside(join(folders.claude, "projects"), path);

/** Claude Code names a transcript after its session, and the other agents have forms of their own. */
export const sessionIdOf = (file: TranscriptFile): string =>
  OTHER_AGENTS.map(({ transcript }) => transcript.sessionIdOf(file)).find(Boolean) ?? basename(file.path, ".jsonl");

/** A skill knows its session's id, and not where the transcript is. Anything else is taken as a path. */
export function transcriptNamed(context: Context, name: string): string {
  if (!/^[\w-]+$/.test(name) || existsSync(name)) return name;
  return listEveryHistory(context).find((file) => sessionIdOf(file) === name)?.path ?? name;
}
