import { join } from "node:path";
import type { Context } from "../config/context.js";
import { findRepository, peek } from "../core/repository.js";
import { AUTO_MEMORY_INDEX, autoMemoryFolder } from "../llm/auto-memory-folder.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import type { RecallCall } from "./hook-call.js";
import type { Place } from "./place.js";
import { recordSessionEvent } from "./session-memory.js";

/** This is what a session has from Claude Code's own memory: its text, and the notes that were imported from it. */
export interface AutoMemory {
  text: string;
  names: string[];
}

export const NO_AUTO_MEMORY: AutoMemory = { text: "", names: [] };

/** Claude Code loads no more of the index than this. */
const LOADED = { lines: 200, chars: 25_000 };

/** The result is the text that Claude Code's own memory puts before a session in `folder`. It may be empty. */
function loadedText(context: Context, folder: string): string {
  const { root = folder, mainRoot = folder } = findRepository(folder, context.folders.home) ?? {};
  const memory = autoMemoryFolder(context, root, mainRoot);
  const text = (memory && peek(join(memory, AUTO_MEMORY_INDEX))) || "";
  return text.slice(0, LOADED.chars).split(/\r?\n/, LOADED.lines).join("\n");
}

/** These are the names of the notes that were imported from what `loaded` holds or points to. */
function importedNotes(indexedVaults: IndexedVault[], { project }: Place, loaded: string): string[] {
  const own = indexedVaults.find(({ isExtra }) => !isExtra);
  if (!own) return [];
  const headings = new Set(["", ...(loaded.match(/(?<=^#{1,2}[ \t]+)\S.*/gm) ?? []).map((text) => text.trim())]);
  const section = `${AUTO_MEMORY_INDEX}#`;
  const isLoaded = (origin: string): boolean =>
    origin.startsWith(section)
      ? headings.has(origin.slice(section.length))
      : loaded.includes(`(${origin})`) || loaded.includes(`(./${origin})`);
  const sql = `SELECT coalesce(redacted_path, path) AS name, imported_from AS origin FROM notes
    WHERE imported_from IS NOT NULL AND coalesce(project, ?1) = ?1`;
  return own.database
    .all<{ name: string; origin: string }>(sql, project)
    .flatMap(({ name, origin }) => (isLoaded(origin) ? name : []));
}

/** The imported notes count as given from here on. Claude Code loads its memory again after each compaction. */
export function recordAutoMemory(call: RecallCall): AutoMemory {
  const { context, indexedVaults, codingAgent, sessionId, folder, placeOf } = call;
  // No other agent is given that memory.
  const text = codingAgent ? "" : loadedText(context, folder);
  if (text === "") return NO_AUTO_MEMORY;
  const names = indexedVaults.use(context, (open) => importedNotes(open, placeOf(folder), text)).result ?? [];
  if (names.length > 0) recordSessionEvent(context.folders, sessionId, { event: "action", names });
  return { text, names };
}
