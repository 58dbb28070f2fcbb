import { type Context, isRunByAgent } from "../config/context.js";
import type { Database } from "../core/sqlite.js";
import { withFreshIndex } from "../search/fresh-index.js";
import { type NoteRow, noteRows, noteRowsJson } from "../search/note-rows.js";
import { holdOf } from "../vault/held-back.js";
import { withoutHiddenLinks } from "./agent-access.js";
import { filterFor, type Selection } from "./selection.js";

/** A heading is enough for a line of a listing, and is much quicker to read than a whole row. */
export type NoteHeading = Pick<NoteRow, "path" | "title" | "tags"> & { created: number };

/** The newest note, by its own date, comes first. */
function selected<Item>(database: Database, context: Context, item: string, selection: Selection, limit = -1): Item[] {
  const { where, values } = filterFor(context, selection);
  const found = database.get<{ items: string }>(
    `SELECT json_group_array(${item}) AS items FROM (
       SELECT id, path, title, tags, created FROM notes WHERE ${where} ORDER BY created DESC, path LIMIT ?)`,
    ...[...values, limit],
  );
  return JSON.parse(found?.items ?? "[]");
}

/** The JSON stays text, since parsing a whole vault's rows only to print them would take as long as finding them. */
export function listAsJson(context: Context, selection: Selection, limit?: number): Promise<string> {
  return withFreshIndex(context, (database) => {
    const ids = selected<number>(database, context, "id", selection, limit);
    if (!isRunByAgent(context) || !holdOf(context)) return noteRowsJson(database, ids);
    return JSON.stringify(noteRows(database, ids).map(withoutHiddenLinks(context)));
  });
}

export function listHeadings(context: Context, selection: Selection, limit?: number): Promise<NoteHeading[]> {
  const heading = "json_object('path', path, 'title', title, 'tags', json(tags), 'created', created)";
  return withFreshIndex(context, (database) => selected(database, context, heading, selection, limit));
}
