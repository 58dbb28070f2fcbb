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
  /** Each with its key and path. Only where links are shown or followed. */
  links?: [string, string][] | null;
  backlinks?: [string, string][] | null;
  /** Of each passage with the query, and the passages, if the cross-encoder may read them. */
  cosines?: number[] | null;
  passages?: string[] | null;
}

/** What one vault has to say to one query. It is plain data, so it can go to the process that holds the models. */
export interface ServerCandidates {
  /** The folder of the shelf that it stands in for, or the vault's address. */
  vault: string;
  notes: number;
  length: number;
  /** The project of the query, if any note of the vault is that project's. */
  project?: string;
  frequencies: [string, Frequency][];
  found: ServerNote[];
}
