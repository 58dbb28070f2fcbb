import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { isSubagentLog } from "../coding-agents/claude/subagent-logs.js";
import type { SessionFacts, TranscriptFile } from "../coding-agents/transcript/events.js";
import { transcriptFile } from "../coding-agents/transcript/file.js";
import type { Context } from "../config/context.js";
import { readInstallRecord } from "../config/install-record.js";
import { isInside, listFolder, realPath } from "../core/files.js";

export type Agent = SessionFacts["agent"];

function collect(folder: string, depth: number): TranscriptFile[] {
  try {
    return listFolder(folder).flatMap((name) => {
      const path = join(folder, name);
      if (name.endsWith(".jsonl")) return isSubagentLog(name) ? [] : (transcriptFile(path) ?? []);
      return depth > 0 ? collect(path, depth - 1) : [];
    });
  } catch {
    // One unreadable folder must not hide the others.
    return [];
  }
}

/** The result lists the config folder in use, and the others that Memento was installed into. */
function claudeFolders({ folders }: Context): string[] {
  const all = [folders.claude, ...(readInstallRecord(folders)?.claudeFolders ?? [])];
  return all.filter((folder, index) => all.findIndex((other) => realPath(other) === realPath(folder)) === index);
}

/** Claude Code files its transcripts by login and project, and Codex by year, month and day. */
export function listHistory(context: Context, agent: Agent): TranscriptFile[] {
  const { env, folders } = context;
  return agent === "claude"
    ? claudeFolders(context).flatMap((folder) => collect(join(folder, "projects"), 1))
    : collect(join(env.CODEX_HOME || join(folders.home, ".codex"), "sessions"), 3);
}

export const isOfOwnLogin = ({ folders }: Context, { path }: TranscriptFile): boolean =>
  isInside(join(folders.claude, "projects"), path);

/** Claude Code names a transcript after its session. */
export const sessionIdOf = ({ path }: TranscriptFile): string => basename(path, ".jsonl");

/** A skill knows its session's id, and not where the transcript is. Anything else is taken as a path. */
export function transcriptNamed(context: Context, name: string): string {
  if (!/^[\w-]+$/.test(name) || existsSync(name)) return name;
  return listHistory(context, "claude").find((file) => sessionIdOf(file) === name)?.path ?? name;
}
