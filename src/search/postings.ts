import { fingerprint } from "../core/fingerprint.js";
import type { Database } from "../core/sqlite.js";

/*
 * FTS5 keeps the lists of which notes hold which term, and we score them ourselves: its bm25() looks up the length of
 * every note that matches, which a hook cannot afford in a large vault. Instead a note's id carries its length, to the
 * nearest power of two, in its lowest bits.
 */

export const SIZE_CLASSES = 16;

export const sizeClassOf = (length: number): number => Math.min(SIZE_CLASSES - 1, Math.round(Math.log2(length + 1)));

/** Each field holds a note's terms, joined by spaces. */
export interface NoteTerms {
  /** The title and each alias have a line. Underscores join the terms of one word. */
  titles: string;
  /** Labels come from the note's tags and folders. */
  labels: string;
  body: string;
}

export const splitTerms = (joined: string): string[] => joined.match(/[^ \n_]+/g) ?? [];

/** A term of a title or a label is listed a second time, under this name. */
export const headToken = (term: string): string => `_${term}`;

/** Each note is also listed under its project, so that a term's list can be narrowed to one. */
export const projectToken = (project: string | null | undefined): string => `__${fingerprint(project ?? "")}`;

export function distinctTerms({ titles, labels, body }: NoteTerms): Record<"all" | "head" | "label", Set<string>> {
  const head = new Set(splitTerms(`${titles} ${labels}`));
  const all = new Set(splitTerms(body));
  for (const term of head) all.add(term);
  return { all, head, label: new Set(splitTerms(labels)) };
}

export function notesWith(database: Database, token: string): number[] {
  const sql = "SELECT json_group_array(rowid) AS ids FROM postings WHERE postings MATCH ?";
  return JSON.parse(database.get<{ ids: string }>(sql, `"${token.replaceAll('"', '""')}"`)?.ids ?? "[]");
}

export interface Frequency {
  /** This many notes hold the term. */
  notes: number;
  /** This many of them hold it in a title or a label. */
  heads: number;
  /** This many of those hold it in a label. */
  labels: number;
}

/** Terms that no note holds are left out. */
export function frequenciesOf(database: Database, terms: Iterable<string>): Map<string, Frequency> {
  const sql = `SELECT json_group_array(json_array(term, json_object('notes', notes, 'heads', heads, 'labels', labels))) AS pairs
    FROM json_each(?) CROSS JOIN terms ON term = value`;
  return new Map(JSON.parse(database.get<{ pairs: string }>(sql, JSON.stringify([...terms]))?.pairs ?? "[]"));
}
