import type { Database } from "../../core/sqlite.js";
import { markNote, withoutSuccessor } from "../../vault/beliefs.js";
import { setProperties } from "../../vault/set-properties.js";
import type { VaultWriter } from "../../vault/writer.js";

export interface Replaced {
  path: string;
  /** This is the name that the successor's `supersedes` gives the note, if it gives one. */
  written: string | null;
}

/** These notes would be current without the one at `path`. */
export function replacedBy(database: Database, path: string): Replaced[] {
  return database.all<Replaced>(
    `SELECT older.path, link.written FROM notes AS newer JOIN notes AS older ON older.successor = newer.id
     LEFT JOIN links AS link ON link.source_note = newer.id AND link.supersedes AND link.target = older.id
     WHERE newer.path = ? AND newer.role = 'note' AND newer.successor IS NULL AND older.role = 'note'
     AND NOT EXISTS (SELECT 1 FROM links WHERE target = older.id AND supersedes AND source_note != newer.id)
     ORDER BY older.path`,
    path,
  );
}

/** A note that the person turned down must not keep another silent. Whether that one still holds is theirs to say. */
export function reinstate(writer: VaultWriter, successor: string, replaced: Replaced[]): void {
  for (const { path } of replaced) markNote(writer, path, (text) => withoutSuccessor(text, "was archived in review"));
  markNote(writer, successor, (text, { supersedes }) => {
    const others = supersedes.filter((name) => !replaced.some(({ written }) => written === name));
    return setProperties(text, { supersedes: others.length > 0 ? others.map((name) => `[[${name}]]`) : null });
  });
}
