import { join, relative } from "node:path";
import type { Context } from "../config/context.js";
import { isInside, realPath } from "../core/files.js";
import { redact } from "../core/redact/redact.js";
import type { NoteFilter } from "../search/candidates.js";
import { statNote } from "../search/changes.js";
import { entryReader } from "../search/index-entry.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import { noteRows } from "../search/note-rows.js";
import type { SearchResult } from "../search/search.js";
import { idOf } from "../vault/paths.js";
import type { Collection } from "./collections.js";

export type UnscoredRow = Omit<SearchResult, "score">;

export interface Hit {
  collection: Collection;
  /** The real path is the same through every collection and indexed vault that holds the file. */
  file: string;
}

/** The result is undefined for a file that has gone since QMD indexed it, or that lies outside its collection. */
export function locate(address: string, collections: Collection[]): Hit | undefined {
  const prefix = ({ name }: Collection): string => `qmd://${name}/`;
  const collection = collections.find((each) => address.startsWith(prefix(each)));
  if (!collection) return undefined;
  const path = address.slice(prefix(collection).length);
  if (!statNote(collection.root, path)?.isFile()) return undefined;
  const file = realPath(join(collection.root, path));
  return isInside(collection.root, file) ? { collection, file } : undefined;
}

/**
 * The row is read from the file, never from QMD's snippet, which may start inside a private passage or cut a key in
 * two.
 */
function outsideRow(context: Context, { database }: IndexedVault, { collection, file }: Hit, filter: NoteFilter) {
  const entry = entryReader({ ...context, vault: collection.root })(relative(collection.root, file));
  if (!entry) return undefined;
  const { title, tags, type = null, project = null, source = null, created, preview } = entry;
  const path = entry.redactedPath ?? entry.path;
  const folder = path.slice(0, Math.max(0, path.lastIndexOf("/")));
  // A filter is SQL, so it is put to a table of this one note.
  const passes = database.get(
    `SELECT 1 FROM (SELECT ? AS folder, ? AS tags, ? AS type, ? AS project, ? AS source, ? AS created, ? AS role) AS notes
     WHERE (${filter.where})`,
    ...[folder, JSON.stringify(tags), type, project, source, created, entry.role, ...filter.values],
  );
  if (!passes) return undefined;
  return {
    ...{ id: idOf(path), path, title, folder, tags, type, project, source, links: [], backlinks: [] },
    created: new Date(created).toISOString(),
    modified: new Date(entry.modified).toISOString(),
    preview,
    vault: redact(collection.root),
  };
}

/**
 * The row is the hit as `search` lists it. It is undefined if the filter leaves the note out or another note supersedes
 * it.
 */
export function rowOf(
  context: Context,
  indexedVaults: IndexedVault[],
  hit: Hit,
  filter: NoteFilter,
): UnscoredRow | undefined {
  for (const { database, vault, isExtra } of indexedVaults) {
    const note = database.get<{ id: number; isWanted: number | null }>(
      `SELECT id, successor IS NULL AND (${filter.where}) AS isWanted FROM notes WHERE path = ?`,
      ...[...filter.values, relative(realPath(vault), hit.file)],
    );
    if (!note) continue;
    const [row] = note.isWanted ? noteRows(database, [note.id]) : [];
    return row && { ...row, vault: isExtra ? vault : undefined };
  }
  return indexedVaults[0] && outsideRow(context, indexedVaults[0], hit, filter);
}
