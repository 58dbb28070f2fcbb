import { isAbsolute, relative } from "node:path";
import type { Context } from "../config/context.js";
import type { Database } from "../core/sqlite.js";
import { findChanges } from "./changes.js";
import { discardIndex, isDamage, openForWriting, readSummary } from "./index-file.js";
import { applyChanges } from "./index-writer.js";
import { frequenciesOf, notesWith, SIZE_CLASSES } from "./postings.js";
import { contentTerms } from "./terms.js";

export interface NoteIndex {
  /** Brings the index up to date with all the files. */
  refresh(): void;
  /** Brings it up to date with these files only. */
  update(paths: string[]): void;
  /** The paths of the current notes most like `text`, best first. With `project`, only the notes that apply there. */
  nearest(text: string, options: { project?: string; limit: number }): string[];
  pathsOfSession(sessionId: string): string[];
  commonTags(limit: number): string[];
  close(): void;
}

function refresh(database: Database, context: Context): void {
  const began = Date.now();
  applyChanges(database, context, findChanges(database, context.vault));
  database.run("UPDATE summary SET refreshed = ?", began);
}

function nearest(database: Database, text: string, project: string | undefined, limit: number): string[] {
  const { notes, length } = readSummary(database);
  const scores = new Map<number, number>();
  for (const [term, frequency] of frequenciesOf(database, new Set(contentTerms(text)))) {
    const weight = Math.log(1 + notes / frequency.notes);
    for (const id of notesWith(database, term)) {
      const size = (2 ** (id % SIZE_CLASSES) * notes) / (length + 1);
      scores.set(id, (scores.get(id) ?? 0) + weight / (1 + size));
    }
  }
  const sql = `SELECT notes.path FROM json_each(?1) AS ranked CROSS JOIN notes ON notes.id = ranked.value
    WHERE role = 'note' AND successor IS NULL AND (?2 IS NULL OR project IS NULL OR project = ?2) LIMIT ?3`;
  const ids = [...scores].sort((a, b) => b[1] - a[1]).map(([id]) => id);
  return database
    .all<{ path: string }>(sql, JSON.stringify(ids), project?.toLowerCase() ?? null, limit)
    .map(({ path }) => path);
}

/** The index of `context.vault`. Whenever it turns out to be damaged, it is built again and the call repeated. */
export function openIndex(context: Context): NoteIndex {
  let database: Database | undefined;
  const close = (): void => {
    database?.close();
    database = undefined;
  };
  function use<T>(work: (database: Database) => T): T {
    try {
      if (!database) {
        database = openForWriting(context);
        if (readSummary(database).refreshed === 0) refresh(database, context);
      }
      return work(database);
    } catch (error) {
      if (!isDamage(error)) throw error;
      close();
      discardIndex(context);
      database = openForWriting(context);
      refresh(database, context);
      return work(database);
    }
  }
  const column = (sql: string, value: string | number): string[] =>
    use((open) => open.all<{ value: string }>(sql, value).map((row) => row.value));
  return {
    refresh: () => use((open) => refresh(open, context)),
    update(paths) {
      const written = paths
        .map((path) => (isAbsolute(path) ? relative(context.vault, path) : path))
        .filter((path) => /\.md$/i.test(path) && !/(?:^|\/)\.(?!md$)/.test(path));
      use((open) => applyChanges(open, context, { written, removed: [] }));
    },
    nearest: (text, { project, limit }) => use((open) => nearest(open, text, project, limit)),
    pathsOfSession: (sessionId) => column("SELECT path AS value FROM notes WHERE session = ? ORDER BY path", sessionId),
    commonTags: (limit) =>
      column(
        `SELECT tag.value FROM notes, json_each(tags) AS tag WHERE role = 'note'
         GROUP BY tag.value ORDER BY count(*) DESC, tag.value LIMIT ?`,
        limit,
      ),
    close,
  };
}
