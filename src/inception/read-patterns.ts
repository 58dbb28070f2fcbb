import type { Context } from "../config/context.js";
import type { Database } from "../core/sqlite.js";
import { withFreshIndex } from "../search/fresh-index.js";
import { chooseTarget, linkName } from "../search/link-graph.js";
import { PUT_AWAY } from "../search/note-role.js";
import { type Note, readNote } from "../vault/note.js";
import { idOf, nameKey } from "../vault/paths.js";

export const PATTERN_SOURCE = "inception";

export interface Source {
  /** The name is as `synthesized_from` has it. */
  written: string;
  /** The path is absent when the source was forgotten or deleted. */
  path?: string;
  /** This is the path of the note that supersedes the source. */
  successor?: string | null;
}

export interface Pattern {
  note: Note;
  sources: Source[];
  /** A retired pattern is archived or superseded, and is neither checked nor refreshed. */
  isRetired: boolean;
}

/** memento-vault wrote bare names, which are no links, so the index's own links will not do. */
function findSource(index: Database, written: string, from: string): Source {
  const named = index.all<{ path: string; successor: string | null }>(
    `SELECT notes.path, newer.path AS successor FROM names JOIN notes ON notes.id = note
     LEFT JOIN notes AS newer ON newer.id = notes.successor WHERE name = ?
     ORDER BY is_file_name DESC, notes.role IN ${PUT_AWAY}, length(notes.path), notes.path`,
    linkName(written),
  );
  return { written, ...chooseTarget(written, from, new Map(named.map((note) => [nameKey(idOf(note.path)), note]))) };
}

/** The index must be up to date. A pattern note that cannot be read is left out. */
export function readPatterns(vault: string, index: Database): Pattern[] {
  const rows = index.all<{ path: string; retired: number }>(
    "SELECT path, role != 'note' OR successor IS NOT NULL AS retired FROM notes WHERE source = ? ORDER BY path",
    PATTERN_SOURCE,
  );
  return rows.flatMap(({ path, retired }) => {
    let note: Note;
    try {
      note = readNote(vault, path);
    } catch {
      return [];
    }
    const sources = note.synthesizedFrom.map((written) => findSource(index, written, path));
    return { note, sources, isRetired: retired === 1 };
  });
}

/** A current source is still there and is not superseded. */
export const currentSources = ({ sources }: Pattern): string[] =>
  sources.flatMap(({ path, successor }) => (path && !successor ? path : []));

export const currentPatterns = (context: Context): Promise<Pattern[]> =>
  withFreshIndex(context, (index) => readPatterns(context.vault, index));
