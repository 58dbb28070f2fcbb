import type { Database } from "../core/sqlite.js";
import { type Candidate, loadCandidates, type NoteFilter } from "./candidates.js";
import { readSummary } from "./index-file.js";
import { frequenciesOf, projectToken, splitTerms } from "./postings.js";

/** A topic is a vector of terms of the index, heaviest first. It is plain data, so a session's record can keep it. */
export type Topic = [term: string, weight: number][];

export interface TopicMatch {
  note: Candidate;
  /** This is about the cosine between the note and the topic. */
  closeness: number;
  matched: string[];
}

const FIELD_WEIGHTS = { titles: 2.5, labels: 1.5, body: 1 };
const EFFORT = { postings: 4000, lists: 0, pool: 16, bodyChars: 4000 };
/** Counting stops here, since more notes hardly change a term's weight. */
const MOST_COUNTED = 5000;
/** A note's length is taken without its terms' rarity, which would cost a lookup each. This is their usual rarity. */
const USUAL_RARITY = 0.62;

/** The result is 1 for a term that no note holds, and near 0 for one that all do. */
export const inverseFrequency = (holders: number, notes: number): number =>
  Math.log((notes + 20) / (Math.min(holders, notes) + 1)) / Math.log(notes + 20);

/** Each term counts by the logarithm of how often it occurs. */
export function addTerms(vector: Map<string, number>, terms: string[], weight: number): Map<string, number> {
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  for (const [term, count] of counts) vector.set(term, (vector.get(term) ?? 0) + weight * (1 + Math.log(count)));
  return vector;
}

export function lengthOf(vector: Map<string, number>): number {
  let sum = 0;
  for (const weight of vector.values()) sum += weight * weight;
  return Math.sqrt(sum);
}

/** A topic is compared with one project's notes at a time, since a word that they all use tells none of them apart. */
export class TopicSearch {
  readonly notes: number;
  private readonly rarity = new Map<string, number>();
  private readonly roughScores = new Map<number, number>();

  /** A null `project` stands for the notes that apply everywhere. */
  constructor(
    private readonly database: Database,
    private readonly topic: Topic,
    project: string | null,
  ) {
    const token = `"${projectToken(project)}"`;
    const count = "SELECT count(*) AS notes FROM (SELECT 1 FROM postings WHERE postings MATCH ? LIMIT ?)";
    this.notes = (topic.length > 0 && database.get<{ notes: number }>(count, token, MOST_COUNTED)?.notes) || 0;
    if (this.notes > 0) this.readLists(token);
  }

  /** The closest notes that pass the filter come first. */
  closest(filter: NoteFilter): TopicMatch[] {
    const ids = [...this.roughScores].sort((a, b) => b[1] - a[1]).map(([id]) => id);
    return this.compare(ids.slice(0, 8 * EFFORT.pool), filter);
  }

  /** Of the notes with these ids, the first few that pass the filter are compared with the topic. */
  compare(ids: number[], filter: NoteFilter): TopicMatch[] {
    if (ids.length === 0) return [];
    return loadCandidates(this.database, ids, filter, EFFORT)
      .map((note) => this.match(note))
      .sort((a, b) => b.closeness - a.closeness);
  }

  private readLists(token: string): void {
    const { database, topic, notes } = this;
    const vaultSize = readSummary(database).notes;
    const frequencies = frequenciesOf(
      database,
      topic.map(([term]) => term),
    );
    // A long list takes long to read and says little, so the rarity of its term is taken from the whole vault.
    let left = EFFORT.postings;
    const wanted: string[] = [];
    for (const [term, { notes: holders }] of [...frequencies].sort((a, b) => a[1].notes - b[1].notes)) {
      left -= notes < MOST_COUNTED ? Math.min(holders, notes) : holders;
      if (left >= 0) wanted.push(term);
      else this.rarity.set(term, inverseFrequency(holders, vaultSize));
    }
    const sql = `SELECT json_group_array(json_array(value, json((SELECT json_group_array(rowid) FROM postings
      WHERE postings MATCH '"' || replace(value, '"', '""') || '" ' || ?)))) AS lists FROM json_each(?)`;
    const row = database.get<{ lists: string }>(sql, token, JSON.stringify(wanted));
    const weights = new Map(topic);
    for (const [term, ids] of JSON.parse(row?.lists ?? "[]") as [string, number[]][]) {
      const rarity = inverseFrequency(ids.length, notes);
      const gain = rarity * (weights.get(term) ?? 0);
      this.rarity.set(term, rarity);
      for (const id of ids) this.roughScores.set(id, (this.roughScores.get(id) ?? 0) + gain);
    }
  }

  private match(note: Candidate): TopicMatch {
    const vector = new Map<string, number>();
    for (const field of ["titles", "labels", "body"] as const)
      addTerms(vector, splitTerms(note[field]), FIELD_WEIGHTS[field]);
    const held = this.topic.filter(([term]) => vector.has(term));
    let product = 0;
    for (const [term, weight] of held) product += weight * (vector.get(term) ?? 0) * (this.rarity.get(term) ?? 0);
    return { note, closeness: product / (USUAL_RARITY * lengthOf(vector) || 1), matched: held.map(([term]) => term) };
  }
}
