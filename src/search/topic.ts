import { memoize } from "../core/memoize.js";
import type { Database } from "../core/sqlite.js";
import { type Candidate, loadCandidates, type NoteFilter } from "./candidates.js";
import { readSummary } from "./index-file.js";
import { type Frequency, frequenciesOf, projectToken, SIZE_CLASSES, splitTerms } from "./postings.js";
import { byRoughScore } from "./rough-scores.js";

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
/** A project counts as having no more notes than this, since more hardly change a term's weight. */
const MOST_COUNTED = 5000;
/** A note's length is taken without its terms' rarity, which would cost a lookup each. This is their usual rarity. */
const USUAL_RARITY = 0.62;

/** The result is 1 for a term that no note holds, and near 0 for one that all do. */
export const inverseFrequency = (holders: number, notes: number): number =>
  Math.log((notes + 20) / (Math.min(holders, notes) + 1)) / Math.log(notes + 20);

/** Each term counts by the logarithm of how often it occurs. */
export function addTerms(vector: Map<string, number>, terms: string[], weight: number): Map<string, number> {
  // A hook ends before its code is optimised, and until then `forEach` is several times faster than `for … of`.
  const counts = new Map<string, number>();
  terms.forEach((term) => {
    counts.set(term, (counts.get(term) ?? 0) + 1);
  });
  counts.forEach((count, term) => {
    vector.set(term, (vector.get(term) ?? 0) + (count === 1 ? weight : weight * (1 + Math.log(count))));
  });
  return vector;
}

export function lengthOf(vector: Map<string, number>): number {
  return Math.hypot(...vector.values());
}

/** A topic is compared with one project's notes at a time, since a word that they all use tells none of them apart. */
class TopicSearch {
  readonly notes: number;
  private readonly rarity = new Map<string, number>();
  private readonly matches = new Map<number, TopicMatch>();
  private readonly likeliest: number[];

  constructor(
    private readonly database: Database,
    private readonly topic: Topic,
    project: string,
  ) {
    const token = projectToken(project);
    const frequencies = frequenciesOf(database, [token, ...topic.map(([term]) => term)]);
    this.notes = topic.length > 0 ? Math.min(frequencies.get(token)?.notes ?? 0, MOST_COUNTED) : 0;
    frequencies.delete(token);
    this.likeliest = this.notes > 0 ? this.readLists(token, frequencies) : [];
  }

  /** The closest notes that pass the filter come first. */
  closest(filter: NoteFilter): TopicMatch[] {
    return this.compare(this.likeliest, filter);
  }

  /** Of the notes with these ids, the first few that pass the filter are compared with the topic. */
  compare(ids: number[], filter: NoteFilter): TopicMatch[] {
    if (ids.length === 0) return [];
    return loadCandidates(this.database, ids, filter, EFFORT)
      .map((note) => this.matches.get(note.id) ?? this.match(note))
      .sort((a, b) => b.closeness - a.closeness);
  }

  private readLists(token: string, frequencies: Map<string, Frequency>): number[] {
    const { database, topic, notes } = this;
    const vaultSize = readSummary(database).notes;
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
    const row = database.get<{ lists: string }>(sql, `"${token}"`, JSON.stringify(wanted));
    const weights = new Map(topic);
    const lists = (JSON.parse(row?.lists ?? "[]") as [string, number[]][]).map(([term, ids]) => {
      const rarity = inverseFrequency(ids.length, notes);
      this.rarity.set(term, rarity);
      // Weights are fractions of 1, and a gain of 0 would list a note twice.
      return { ids, gains: new Array<number>(SIZE_CLASSES).fill(0.001 + 100 * rarity * (weights.get(term) ?? 0)) };
    });
    return byRoughScore(lists)(8 * EFFORT.pool);
  }

  private match(note: Candidate): TopicMatch {
    const vector = new Map<string, number>();
    for (const field of ["titles", "labels", "body"] as const)
      addTerms(vector, splitTerms(note[field]), FIELD_WEIGHTS[field]);
    const matched: string[] = [];
    let product = 0;
    this.topic.forEach((entry) => {
      const weight = vector.get(entry[0]);
      if (weight === undefined) return;
      matched.push(entry[0]);
      product += entry[1] * weight * (this.rarity.get(entry[0]) ?? 0);
    });
    const match = { note, closeness: product / (USUAL_RARITY * lengthOf(vector) || 1), matched };
    this.matches.set(note.id, match);
    return match;
  }
}

const latest = new WeakMap<Database, { key: string; searchIn: (project: string) => TopicSearch }>();

/**
 * A null `project` stands for the notes that apply everywhere. A prompt, its watch list and the tool calls that follow
 * share one topic, so the searches of the latest topic are kept until the index changes.
 */
export function topicSearch(database: Database, topic: Topic, project: string | null): TopicSearch {
  const key = `${readSummary(database).revision} ${topic}`;
  let kept = latest.get(database);
  if (kept?.key !== key) {
    kept = { key, searchIn: memoize((name) => new TopicSearch(database, topic, name)) };
    latest.set(database, kept);
  }
  return kept.searchIn(project ?? "");
}
