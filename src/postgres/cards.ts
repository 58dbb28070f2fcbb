import type { Database, SqlValue } from "../core/sqlite.js";
import { INDEX_FORMAT } from "../search/index-file.js";
import { NOT_WITHHELD } from "../search/note-role.js";
import { digestOf } from "./sql.js";

/** The server keeps these columns of the local table `notes`, so that a filter means the same there. */
export const CARD_FIELDS = [
  ...["path", "role", "title", "folder", "type", "source", "project", "certainty", "created", "modified"],
  ...["branch", "not_on"],
  ...["tags", "preview", "doubt", "conflict", "feedback", "unreviewed"],
];

/** A card's `path` is the redacted one. */
export type Card = Record<string, SqlValue> & { path: string };

/** This is a file of the local index. On the server, files refer to each other by key. */
export interface LocalFile {
  id: number;
  path: string;
  key: string;
  stamp: string;
  /** The signature changes with anything that the server keeps of the file. */
  signature: string;
  successor: string | null;
  links: string[];
}

export const keyOf = (path: string): string => digestOf(path);

/** Only the files that may be uploaded are listed. */
export function localFiles(index: Database): LocalFile[] {
  const row = index.get<{ files: string }>(
    `SELECT json_group_array(json_array(id, path, stamp, json_array(role, project, doubt, conflict),
       (SELECT path FROM notes AS newer WHERE newer.id = notes.successor),
       json((SELECT json_group_array(DISTINCT other.path ORDER BY other.path)
         FROM links JOIN notes AS other ON other.id = target WHERE source_note = notes.id)))) AS files
     FROM notes WHERE ${NOT_WITHHELD}`,
  );
  const files: [number, string, string, unknown, string | null, string[]][] = JSON.parse(row?.files ?? "[]");
  return files.map(([id, path, stamp, standing, successor, links]) => ({
    id,
    path,
    key: keyOf(path),
    stamp,
    signature: digestOf(INDEX_FORMAT, stamp, standing, successor, links),
    successor,
    links,
  }));
}

/** The result is undefined when the index has moved on from `file`. */
export function cardOf(index: Database, { path, stamp }: LocalFile): Card | undefined {
  const row = index.get<Card & { shown: string | null }>(
    `SELECT ${CARD_FIELDS}, redacted_path AS shown FROM notes WHERE path = ? AND stamp = ?`,
    ...[path, stamp],
  );
  if (!row) return undefined;
  const { shown, ...card } = row;
  return shown === null ? card : { ...card, path: shown, folder: shown.slice(0, Math.max(0, shown.lastIndexOf("/"))) };
}
