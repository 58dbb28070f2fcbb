import type { Database, SqlValue } from "../core/sqlite.js";
import type { NoteRole } from "./note-role.js";
import { headToken, type NoteTerms, notesWith, SIZE_CLASSES } from "./postings.js";
import type { Query } from "./query.js";
import { byRoughScore } from "./rough-scores.js";

/** A card holds what ranking and recall need to know of a note. */
export interface NoteCard {
  id: number;
  path: string;
  /** This form of the path may be shown to a model or logged. */
  shownPath: string;
  stamp: string;
  role: NoteRole;
  title: string;
  preview: string;
  project: string | null;
  certainty: number | null;
  created: number;
  successor: number | null;
  /** The note is about code that is on `branch`, and not on the trunk that `notOn` names. */
  branch: string | null;
  notOn: string | null;
  /** `doubt` says why the note may be wrong, and `conflict` names the notes that say otherwise. */
  doubt: string | null;
  conflict: string | null;
  /** This is a JSON list of the verdicts on the note, without their reasons and sessions. */
  feedback: string | null;
}

export const CARD_COLUMNS = `id, path, coalesce(redacted_path, path) AS shownPath, stamp, role, title, preview, project,
  certainty, created, successor, branch, not_on AS notOn, doubt, conflict, feedback`;

export type Candidate = NoteCard & NoteTerms;

/** A filter is a condition on the table `notes`, with a `?` for each value. */
export interface NoteFilter {
  where: string;
  values: SqlValue[];
}

/** The filter passes real notes that apply in `project`. Without a project, it passes those of every project. */
export function recallableIn(project: string | undefined): NoteFilter {
  return project === undefined
    ? { where: "role = 'note'", values: [] }
    : { where: "role = 'note' AND (project IS NULL OR project = ?)", values: [project] };
}

export interface Effort {
  /** This many entries of the terms' lists are read, starting with the most telling lists. */
  postings: number;
  lists: number;
  /** This many notes are then scored in full. */
  pool: number;
  /** This many characters of each note's terms are scored. */
  bodyChars: number;
}

/** The first `effort.pool` notes that pass the filter are loaded, in the order given. */
export function loadCandidates(database: Database, ids: number[], filter: NoteFilter, effort: Effort): Candidate[] {
  return database.all<Candidate>(
    `SELECT ${CARD_COLUMNS}, titles, labels, substr(body, 1, ?) AS body
     FROM (SELECT value AS wanted FROM json_each(?)) CROSS JOIN notes ON id = wanted CROSS JOIN note_terms ON note = id
     WHERE (${filter.where}) LIMIT ?`,
    ...[effort.bodyChars, JSON.stringify(ids), ...filter.values, effort.pool],
  );
}

export function listsToRead(
  query: Query,
  effort: Effort,
): { token: string; gain: number; inHead: boolean; size: number }[] {
  const lists = [];
  for (const [text, { term, strength, notes, heads }] of query.spellings) {
    const gain = term.weight * strength;
    lists.push({ token: text, gain, inHead: false, size: notes });
    if (heads > 0) lists.push({ token: headToken(text), gain, inHead: true, size: heads });
  }
  // Opening a list costs as much as reading a few hundred entries.
  lists.sort((a, b) => b.gain / (b.size + 300) - a.gain / (a.size + 300));
  let left = effort.postings;
  return lists.slice(0, effort.lists).filter(({ size }, position) => {
    left -= size;
    return left >= 0 || position === 0;
  });
}

/** Candidates are picked by a rough score that needs only the lists of the query's terms. */
export function findCandidates(database: Database, query: Query, filter: NoteFilter, effort: Effort): Candidate[] {
  const brevity = Array.from(
    { length: SIZE_CLASSES },
    (_, size) => 1 / (0.7 + (0.3 * 2 ** size) / query.averageLength),
  );
  const best = byRoughScore(
    listsToRead(query, effort).map(({ token, gain, inHead }) => ({
      ids: notesWith(database, token),
      gains: brevity.map((factor) => (inHead ? gain : gain * factor)),
    })),
  );
  for (let wanted = effort.pool * 4; ; wanted *= 8) {
    const ids = best(wanted);
    const found = loadCandidates(database, ids, filter, effort);
    if (found.length >= effort.pool || ids.length < wanted) return found;
  }
}
