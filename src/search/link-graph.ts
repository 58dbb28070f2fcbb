import { posix } from "node:path";
import type { Database } from "../core/sqlite.js";
import { idOf, nameKey, stemOf } from "../vault/paths.js";
import { PUT_AWAY } from "./note-role.js";

/** A link looks for its note under this name. */
export const linkName = (written: string): string => nameKey(stemOf(written));

interface Named {
  id: number;
  path: string;
}

/** As in Obsidian, the exact path wins, then the one beside the linking note, then the shortest that fits. */
export function chooseTarget<T>(written: string, from: string, named: Map<string, T>): T | null {
  const wanted = nameKey(idOf(written));
  const exact = named.get(wanted) ?? named.get(posix.join(nameKey(posix.dirname(from)), wanted));
  if (exact !== undefined) return exact;
  for (const [key, id] of named) if (!wanted.includes("/") || key.endsWith(`/${wanted}`)) return id;
  return null;
}

/** Each link that uses one of `names` is pointed at the note that has that file name, title or alias. */
export function resolveLinks(database: Database, names: Iterable<string>): void {
  for (const name of names) {
    const links = database.all<{ link: number; written: string; path: string; target: number | null }>(
      "SELECT links.rowid AS link, written, path, target FROM links JOIN notes ON id = source_note WHERE name = ?",
      name,
    );
    if (links.length === 0) continue;
    const notes = database.all<Named & { is_file_name: number }>(
      `SELECT id, path, is_file_name FROM names JOIN notes ON id = note WHERE name = ?
       ORDER BY is_file_name DESC, role IN ${PUT_AWAY}, length(path), path`,
      name,
    );
    const named = new Map(notes.map(({ id, path }) => [nameKey(idOf(path)), id]));
    for (const { link, written, path, target } of links) {
      // A title may hold a slash.
      const chosen = chooseTarget(written, path, named) ?? notes.find((note) => !note.is_file_name)?.id ?? null;
      if (chosen !== target) database.run("UPDATE links SET target = ? WHERE rowid = ?", chosen, link);
    }
  }
}

/** The table pairs a note with one that replaces it, whichever of the two says so. */
export const SUCCESSIONS = `successions (older, newer) AS MATERIALIZED (
  SELECT target, source_note FROM links WHERE supersedes AND target != source_note
  UNION SELECT source_note, target FROM links WHERE gives_way AND target != source_note)`;

/**
 * Each superseded note gets its newest successor. Of two notes that supersede each other, the newer stands. A withheld
 * successor, such as a conflict copy of the real one, comes last.
 */
export function markSuccessors(database: Database): void {
  database.exec(`
    UPDATE notes SET successor = NULL WHERE successor IS NOT NULL;
    WITH ${SUCCESSIONS} UPDATE notes SET successor = newest.id FROM (
      SELECT pair.older, newer.id, max(iif(newer.role = 'withheld', -1e16, newer.created)) FROM successions AS pair
      JOIN notes AS newer ON newer.id = pair.newer JOIN notes AS older ON older.id = pair.older
      WHERE NOT ((older.created, older.path) > (newer.created, newer.path)
        AND (newer.id, older.id) IN (SELECT older, newer FROM successions))
      GROUP BY pair.older
    ) AS newest WHERE notes.id = newest.older`);
}
