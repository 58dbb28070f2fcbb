import type { Context } from "../../config/context.js";
import type { Database } from "../../core/sqlite.js";
import { editVault } from "../../notes/edit.js";
import { openForReading } from "../../search/index-file.js";
import { linkName } from "../../search/link-graph.js";
import { PUT_AWAY } from "../../search/note-role.js";
import { markNote, withConflicts } from "../../vault/beliefs.js";

/** The result holds the paths of the conflicting notes that are still believed. */
export function openConflicts(database: Database, id: number): string[] {
  const sql = `SELECT DISTINCT path FROM links JOIN notes ON id = target
    WHERE source_note = ? AND conflicts AND role NOT IN ${PUT_AWAY} AND successor IS NULL ORDER BY path`;
  return database.all<{ path: string }>(sql, id).map(({ path }) => path);
}

/** Each note with a settled conflict maps to the names of the other sides. */
function settledConflicts(context: Context): Map<string, string[]> {
  const database = openForReading(context);
  const rows = database?.all<{ path: string; name: string }>(
    `SELECT note.path, link.name FROM notes AS note JOIN links AS link ON link.source_note = note.id AND link.conflicts
     LEFT JOIN notes AS other ON other.id = link.target
     WHERE note.conflict IS NOT NULL AND note.role NOT IN ${PUT_AWAY} AND (
       note.successor IS NOT NULL OR other.id IS NULL OR other.role IN ${PUT_AWAY} OR other.successor IS NOT NULL)`,
  );
  database?.close();
  const settled = new Map<string, string[]>();
  for (const { path, name } of rows ?? []) settled.set(path, [...(settled.get(path) ?? []), name]);
  return settled;
}

/** A conflict is settled when one side was superseded, archived or removed. The index must be fresh. */
export async function liftSettledConflicts(context: Context): Promise<void> {
  const settled = settledConflicts(context);
  if (settled.size === 0) return;
  await editVault(context, (writer) => {
    writer.describe("Lift the flags of settled conflicts");
    for (const [path, names] of settled) {
      markNote(writer, path, (text, { conflictsWith }) =>
        withConflicts(
          text,
          conflictsWith.filter((target) => !names.includes(linkName(target))),
        ),
      );
    }
    return {};
  });
}
