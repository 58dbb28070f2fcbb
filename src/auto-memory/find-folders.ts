import { dirname, join } from "node:path";
import { transcriptFile } from "../coding-agents/transcript/file.js";
import { readEntries } from "../coding-agents/transcript/json-lines.js";
import type { Context } from "../config/context.js";
import { isObject, listFolder, parseJsonObject, readText, statOf } from "../core/files.js";
import { chosenMemoryFolder, folderKey, isKeyOf } from "../llm/auto-memory-folder.js";
import { loginSettings, projectSettings, serversFile } from "../llm/claude-settings.js";

export interface MemoryFolder {
  path: string;
  /** These are the folders that it may belong to. A memory that all projects share has no such list. */
  owners?: string[];
}

const ENTRIES_SEARCHED = 50;

/** Claude Code lists every folder that it was started in. */
export function startingFolders(context: Context): string[] {
  const { projects } = parseJsonObject(readText(serversFile(context)) ?? "") ?? {};
  return isObject(projects) ? Object.keys(projects) : [];
}

function* foldersOfSessions(filed: string): Generator<string> {
  for (const name of listFolder(filed)) {
    const file = name.endsWith(".jsonl") && transcriptFile(join(filed, name));
    let left = ENTRIES_SEARCHED;
    for (const { cwd } of file ? readEntries(file) : []) {
      if (typeof cwd === "string") yield cwd;
      if (typeof cwd === "string" || left-- === 0) break;
    }
  }
}

/** A key has lost its slashes, so the disk is searched for the folders that spell it. */
function onDisk(key: string, folder = "/"): string[] {
  try {
    return listFolder(folder).flatMap((name) => {
      const path = join(folder, name);
      const isPrefix = `${key}-`.startsWith(`${folderKey(path)}-`);
      if (!isPrefix || !statOf(path)?.isDirectory()) return [];
      return isKeyOf(key, path) ? path : onDisk(key, path);
    });
  } catch {
    // A folder that is closed to the user holds none of their projects.
    return [];
  }
}

const withParents = (path: string): string[] => (dirname(path) === path ? [] : [path, ...withParents(dirname(path))]);

/** A session may have begun below the repository's top, and transcripts are deleted after a month. */
function ownersOf(projects: string, key: string, started: string[]): string[] {
  const fitting = (folders: string[]): string[] => [
    ...new Set(folders.flatMap(withParents).filter((folder) => isKeyOf(key, folder))),
  ];
  const known = fitting([...started, ...foldersOfSessions(join(projects, key))]);
  return known.length > 0 ? known : onDisk(key);
}

/** The result lists the auto memory folders of the login in use. */
export function findMemoryFolders(context: Context): MemoryFolder[] {
  const projects = join(context.folders.claude, "projects");
  const started = startingFolders(context);
  const found = new Map<string, MemoryFolder>();
  for (const key of listFolder(projects)) {
    const path = join(projects, key, "memory");
    if (listFolder(path).length > 0) found.set(path, { path, owners: ownersOf(projects, key, started) });
  }
  for (const owner of started) {
    const path = chosenMemoryFolder(context, projectSettings(owner));
    if (path) found.set(path, { path, owners: [...new Set([...(found.get(path)?.owners ?? []), owner])] });
  }
  const shared = chosenMemoryFolder(context, loginSettings(context.env));
  if (shared && !found.has(shared)) found.set(shared, { path: shared });
  return [...found.values()];
}
