import type { Database } from "../core/sqlite.js";
import { idOf } from "../vault/paths.js";

/** A note as commands and tools list it. People script against these names. */
export interface NoteRow {
  id: string;
  path: string;
  title: string;
  folder: string;
  tags: string[];
  type: string | null;
  project: string | null;
  source: string | null;
  /** The ids of the notes that it links to, and that link to it. */
  links: string[];
  backlinks: string[];
  created: string;
  modified: string;
  preview: string;
}

type StoredRow = Record<"path" | "title" | "folder" | "tags" | "links" | "backlinks" | "preview", string> &
  Pick<NoteRow, "type" | "project" | "source"> & { created: number; modified: number };

const linked = (from: string, to: string): string => `(
  SELECT json_group_array(DISTINCT other.path) FROM links JOIN notes AS other ON other.id = links.${to}
  WHERE links.${from} = notes.id AND other.id != notes.id)`;

/** The rows of these notes of the index, in the order given. */
export function noteRows(database: Database, ids: number[]): NoteRow[] {
  const rows = database.all<StoredRow>(
    `SELECT path, title, folder, tags, type, project, source, ${linked("source_note", "target")} AS links,
       ${linked("target", "source_note")} AS backlinks, created, modified, preview
     FROM (SELECT value AS wanted FROM json_each(?)) CROSS JOIN notes ON notes.id = wanted`,
    JSON.stringify(ids),
  );
  const idsOf = (paths: string): string[] => (JSON.parse(paths) as string[]).map(idOf).sort();
  return rows.map((row) => ({
    id: idOf(row.path),
    ...row,
    tags: JSON.parse(row.tags),
    links: idsOf(row.links),
    backlinks: idsOf(row.backlinks),
    created: new Date(row.created).toISOString(),
    modified: new Date(row.modified).toISOString(),
  }));
}
