import { join } from "node:path";
import type { Context } from "../config/context.js";
import { AUTO_MEMORY_INDEX } from "../llm/auto-memory-folder.js";
import { findProject, type Project } from "../vault/project.js";
import { MarkFinder, markOf } from "../vault/text-marks.js";
import type { Forgotten } from "../vault/tombstones.js";
import { findMemoryFolders } from "./find-folders.js";
import { type Memory, readMemories } from "./read-memories.js";

const isOfIndex = ({ origin }: Memory): boolean => origin.startsWith(`${AUTO_MEMORY_INDEX}#`);

function wentWithProject({ tombstones }: Forgotten, { title, body }: Memory): boolean {
  const notes = tombstones.flatMap(({ kind, notes }) => (kind === "project" ? notes : []));
  const mark = markOf(title);
  return (
    notes.some((note) => mark !== undefined && note.title === mark) ||
    new MarkFinder(notes.flatMap(({ sentences }) => sentences)).holds(body)
  );
}

/**
 * Claude Code writes a file again with its old words in it, so a later time does not make them new. The index is written
 * for every new memory, so its time does not even show that a section came after its project was forgotten.
 */
export function isForgotten(forgotten: Forgotten, memory: Memory, project: Project | undefined): boolean {
  const { title, body, time, sessionId } = memory;
  if (forgotten.hasDraft({ title, body, time }, { sessionId, project })) return true;
  if (forgotten.hasDraft({ title, body, time: 0 }, {})) return true;
  const isOfProject = project !== undefined && forgotten.projectUntil({ name: project.name }) > 0;
  return isOfProject && (isOfIndex(memory) || wentWithProject(forgotten, memory));
}

/** Claude Code goes on giving these files to its sessions, so the person must be told of them. */
export function forgottenMemoryFiles(context: Context, forgotten: Forgotten): string[] {
  const files = findMemoryFolders(context).flatMap(({ path, owners: [owner] = [] }) => {
    const project = owner === undefined ? undefined : findProject(context, owner);
    return readMemories(path)
      .memories.filter((memory) => isForgotten(forgotten, memory, project))
      .map((memory) => join(path, isOfIndex(memory) ? AUTO_MEMORY_INDEX : memory.origin));
  });
  return [...new Set(files)];
}
