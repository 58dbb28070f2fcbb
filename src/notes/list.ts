import type { Context } from "../config/context.js";
import { withFreshIndex } from "../search/fresh-index.js";
import { type NoteRow, noteRows } from "../search/note-rows.js";
import { filterFor, type Selection } from "./selection.js";

/** Newest first, by the note's own date. */
export function listNotes(context: Context, selection: Selection, limit = -1): Promise<NoteRow[]> {
  const { where, values } = filterFor(context, selection);
  return withFreshIndex(context, (database) => {
    const found = database.get<{ ids: string }>(
      `SELECT json_group_array(id) AS ids FROM (SELECT id FROM notes WHERE ${where} ORDER BY created DESC, path LIMIT ?)`,
      ...[...values, limit],
    );
    return noteRows(database, JSON.parse(found?.ids ?? "[]"));
  });
}
