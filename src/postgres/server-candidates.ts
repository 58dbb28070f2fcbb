import type { Frequency, NoteTerms } from "../search/postings.js";
import type { Card } from "./cards.js";

/*
 * The server finds the notes that may answer a query, and sends them with the whole vault's counts. They go into an index
 * in memory, and the one ranking runs on that: so scores, filters and confidence mean the same on both back ends.
 */

export interface ServerNote extends NoteTerms {
  key: string;
  stamp: string;
  card: Card;
  successor: string | null;
  /** Each link has its key and path. Links are fetched only where they are shown or followed. */
  links?: [string, string][] | null;
  backlinks?: [string, string][] | null;
  /**
   * Each passage has its cosine with the query. The passages themselves come only if the cross-encoder may read them.
   */
  cosines?: number[] | null;
  passages?: string[] | null;
}

/**
 * These are one vault's candidates for one query. They are plain data, so they can go to the process that holds the
 * models.
 */
export interface ServerCandidates {
  /** This is the folder of the indexed vault that the candidates stand in for, or the vault's address. */
  vault: string;
  notes: number;
  length: number;
  /** This is the project of the query, if any note of the vault is that project's. */
  project?: string;
  frequencies: [string, Frequency][];
  found: ServerNote[];
}
