import { isAbsolute, relative } from "node:path";
import type { Context } from "../config/context.js";
import type { Database } from "../core/sqlite.js";
import { AGENT_TAG } from "../vault/tags.js";
import { matchText } from "./bm25.js";
import { type Candidate, findCandidates, recallableIn } from "./candidates.js";
import { findChanges } from "./changes.js";
import { discardIndex, isDamage, markRefreshed, openForWriting, readSummary } from "./index-file.js";
import { applyChanges } from "./index-writer.js";
import { vaultContexts } from "./indexed-vaults.js";
import { NOT_WITHHELD } from "./note-role.js";
import { distinctTerms } from "./postings.js";
import { parseQuery, type Query } from "./query.js";
import { withholding } from "./withheld.js";

export interface NoteIndex {
  /** The index catches up with all the files, and so do the indexes of the `extra_vaults` that hooks read. */
  refresh(): void;
  /** The index catches up with these files only. */
  update(paths: string[]): void;
  /**
   * The result holds the paths of the current notes most like `text`, best first. With `project`, only notes that apply
   * there count.
   */
  nearest(text: string, options: { project?: string; limit: number }): string[];
  pathsOfSession(sessionId: string): string[];
  /** These notes and this open work were written on the branch, up to the time `until`. */
  pathsOfBranch(project: string, branch: string, until: number): string[];
  /** The oldest comes first. */
  openWork(project: string): { path: string; branch: string | null; created: number; modified: number }[];
  /** These current notes of the project have a doubt. The newest comes first. */
  doubtfulPaths(project: string, limit: number): string[];
  isWithheld(path: string): boolean;
  commonTags(limit: number): string[];
  close(): void;
}

const NEAREST = { postings: 2_000_000, lists: 600, bodyChars: 100_000 };

function refresh(database: Database, context: Context): void {
  const began = Date.now();
  applyChanges(database, context, findChanges(database, context.vault));
  markRefreshed(database, began);
}

function nearest(database: Database, text: string, project: string | undefined, limit: number): string[] {
  const query = parseQuery(database, text);
  const effort = { ...NEAREST, pool: Math.max(50, 4 * limit) };
  return findCandidates(database, query, recallableIn(project?.toLowerCase()), effort)
    .filter((note) => note.successor === null)
    .map((note) => ({ path: note.path, score: likeness(query, note) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ path }) => path);
}

/** A long text holds some words of every note, so what counts is also how much of the note it holds. */
function likeness(query: Query, note: Candidate): number {
  const { all } = distinctTerms(note);
  const shared = [...all].filter((term) => query.spellings.has(term)).length;
  return (matchText(query, note).score * shared) / (all.size + 5);
}

/** Whenever the index of `context.vault` turns out to be damaged, it is rebuilt and the call is repeated. */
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
    refresh() {
      use((open) => refresh(open, context));
      for (const extra of vaultContexts(context, "recall").slice(1)) {
        const index = openIndex(extra);
        try {
          index.refresh();
        } finally {
          index.close();
        }
      }
    },
    update(paths) {
      const written = paths
        .map((path) => (isAbsolute(path) ? relative(context.vault, path) : path))
        .filter((path) => /\.md$/i.test(path) && !/(?:^|\/)\.(?!md$)/.test(path));
      use((open) => applyChanges(open, context, { written, removed: [] }));
    },
    nearest: (text, { project, limit }) => use((open) => nearest(open, text, project, limit)),
    pathsOfSession: (sessionId) =>
      column(
        `SELECT path AS value FROM notes WHERE session = ? AND role != 'open-work' AND ${NOT_WITHHELD} ORDER BY path`,
        sessionId,
      ),
    pathsOfBranch: (project, branch, until) =>
      use((open) =>
        open.all<{ path: string }>(
          "SELECT path FROM notes WHERE project = ? AND branch = ? AND role IN ('note', 'open-work') AND created <= ?",
          ...[project.toLowerCase(), branch, until],
        ),
      ).map(({ path }) => path),
    openWork: (project) =>
      use((open) =>
        open.all(
          `SELECT path, branch, created, modified FROM notes
           WHERE role = 'open-work' AND project = ? AND successor IS NULL ORDER BY created`,
          project.toLowerCase(),
        ),
      ),
    doubtfulPaths: (project, limit) =>
      column(
        `SELECT path AS value FROM notes WHERE project = ? AND doubt IS NOT NULL AND role = 'note' AND successor IS NULL
         ORDER BY created DESC LIMIT ${limit}`,
        project.toLowerCase(),
      ),
    isWithheld: (path) => withholding(context)(path) !== undefined,
    commonTags: (limit) =>
      column(
        `SELECT tag.value FROM notes, json_each(tags) AS tag WHERE role = 'note' AND tag.value != '${AGENT_TAG}'
         GROUP BY tag.value ORDER BY count(*) DESC, tag.value LIMIT ?`,
        limit,
      ),
    close,
  };
}
