import { CARD_COLUMNS, type NoteCard, type NoteFilter } from "../../search/candidates.js";
import type { IndexedVault } from "../../search/indexed-vaults.js";
import { toShownNote } from "../answer.js";
import type { ShownNote } from "../frame.js";
import { notesFor, type Place } from "../place.js";

export type TriggerKind = "command" | "edit" | "error";

export interface Trigger {
  note: number;
  pattern: string;
  /** The project is empty for a note that applies everywhere. */
  project: string;
}

/** A trigger means something only in its own project, so outside any project only the general notes have a say. */
export const projectsAt = ({ project, inner = [], outer = [] }: Place): string[] => [
  ...new Set([project, "", ...inner.map((name) => name.toLowerCase()), ...outer.map((other) => other.project)]),
];

/** The rows come as one text, which is many times faster than one by one. A negative `most` sets no limit. */
export function triggersAt({ database }: IndexedVault, place: Place, kind: TriggerKind, most = -1): Trigger[] {
  const sql = `SELECT json_group_array(json_object('note', note, 'pattern', pattern, 'project', project)) AS rows
    FROM (SELECT * FROM triggers WHERE project IN (SELECT value FROM json_each(?)) AND kind = ? LIMIT ?)`;
  return JSON.parse(database.get<{ rows: string }>(sql, JSON.stringify(projectsAt(place)), kind, most)?.rows ?? "[]");
}

/** The filter passes the notes that may speak at `place`: they are neither superseded, withheld nor held for review. */
export function currentNotes(place: Place, indexed: IndexedVault): NoteFilter {
  // A note of an outer project is chosen by its trigger here, whichever files it lists.
  const { where, values } = notesFor({ ...place, holdsAll: true, inner: [], outer: [] }, indexed);
  return { where: `${where} AND successor IS NULL`, values };
}

/** Of the notes with these ids, those that may speak are loaded, the surest and newest first. */
export function loadNotes(indexed: IndexedVault, place: Place, ids: number[], most: number): ShownNote[] {
  if (ids.length === 0) return [];
  const { where, values } = currentNotes(place, indexed);
  const sql = `SELECT ${CARD_COLUMNS} FROM notes WHERE id IN (SELECT value FROM json_each(?)) AND ${where}
    ORDER BY doubt IS NOT NULL, coalesce(certainty, 3) < 4, created DESC LIMIT ?`;
  return indexed.database
    .all<NoteCard>(sql, JSON.stringify(ids), ...values, most)
    .map((note) => toShownNote(note, indexed, place));
}
