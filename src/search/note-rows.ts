import type { Database } from "../core/sqlite.js";
import { saysWrong } from "../vault/feedback.js";

/** Commands and tools list a note in this form. People script against these names. */
export interface NoteRow {
  id: string;
  path: string;
  title: string;
  folder: string;
  tags: string[];
  type: string | null;
  project: string | null;
  source: string | null;
  /** These are the ids of the notes that this one links to, and of those that link to it. */
  links: string[];
  backlinks: string[];
  created: string;
  modified: string;
  preview: string;
  /** The note is about code of a branch that has not reached this one, the trunk. */
  not_on?: string;
  /** The note is marked wrong, and this gives the reason. */
  warning?: string;
}

const idIn = (table: string): string => `substr(${table}.path, 1, length(${table}.path) - length('.md'))`;
const isoTime = (column: string): string => `strftime('%Y-%m-%dT%H:%M:%fZ', ${column} / 1000.0, 'unixepoch')`;

const linked = (from: string, to: string): string => `json((
  SELECT json_group_array(DISTINCT ${idIn("other")} ORDER BY ${idIn("other")})
  FROM links JOIN notes AS other ON other.id = links.${to} WHERE links.${from} = notes.id AND other.id != notes.id))`;

/** The rows form a JSON array in the order given, with a line for each. */
export function noteRowsJson(database: Database, ids: number[]): string {
  const found = database.get<{ rows: string | null }>(
    `SELECT group_concat(json_object('id', ${idIn("notes")}, 'path', path, 'title', title, 'folder', folder,
       'tags', json(tags), 'type', type, 'project', project, 'source', source,
       'links', ${linked("source_note", "target")}, 'backlinks', ${linked("target", "source_note")},
       'created', ${isoTime("created")}, 'modified', ${isoTime("modified")}, 'preview', preview), ',' || char(10)) AS rows
     FROM (SELECT value AS wanted FROM json_each(?)) CROSS JOIN notes ON notes.id = wanted`,
    JSON.stringify(ids),
  );
  return found?.rows ? `[\n${found.rows}\n]` : "[]";
}

export function noteRows(database: Database, ids: number[]): NoteRow[] {
  const flagged = database.all<{ path: string; not_on: string | null; doubt: string | null }>(
    "SELECT path, not_on, doubt FROM notes WHERE id IN (SELECT value FROM json_each(?)) AND coalesce(not_on, doubt) IS NOT NULL",
    JSON.stringify(ids),
  );
  const rows: NoteRow[] = JSON.parse(noteRowsJson(database, ids));
  return rows.map((row) => {
    const { not_on, doubt } = flagged.find(({ path }) => path === row.path) ?? {};
    return { ...row, ...(not_on && { not_on }), ...(doubt && saysWrong(doubt) && { warning: doubt }) };
  });
}
