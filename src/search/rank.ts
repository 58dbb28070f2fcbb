import type { Database } from "../core/sqlite.js";
import { matchText } from "./bm25.js";
import {
  type Candidate,
  type Effort,
  findCandidates,
  loadCandidates,
  type NoteCard,
  type NoteFilter,
} from "./candidates.js";
import { CONFIDENT, confidenceOf } from "./confidence.js";
import { deepScores, hasDeepPath } from "./deep-path.js";
import { type Evidence, evidenceReader, type Match } from "./evidence.js";
import { bestFirst } from "./link-walks.js";
import { frequenciesOf, splitTerms } from "./postings.js";
import { type PriorContext, priorOf } from "./prior.js";
import { parseQuery, type Query } from "./query.js";

const RANKING = { title: 0.35, offTopic: 0.3, superseded: 0.5, deepSupport: 3 };
export const LONGEST_SUCCESSION = 50;

export interface RankOptions extends PriorContext {
  filter: NoteFilter;
  effort: Effort & {
    /** This many of the best matches are weighed and returned. */
    weighed: number;
  };
}

export interface RankedNote {
  note: Candidate;
  /** The score orders the notes of one query. */
  score: number;
  /** This says how surely the note answers the query, from 0 to 1 in any vault. */
  confidence: number;
  /** This part of `score` is due to the note's project, age and role. */
  standing: number;
  evidence: Evidence;
  /** The note holds these terms of the query. */
  matched: string[];
  /** The note took over the match of this superseded note. */
  replaces?: string;
  /** Semantic search gave the note these scores. */
  meaning?: { cosine: number; judged?: number };
}

export interface Ranking {
  /** The best note comes first. */
  notes: RankedNote[];
  path: "fast" | "deep";
  query: Query;
}

function weigh(
  database: Database,
  query: Query,
  pool: Match[],
  chosen: Match[],
  viewpoint: PriorContext,
): RankedNote[] {
  const titleTerms = new Set(splitTerms(chosen.map(({ note }) => note.titles).join(" ")));
  const evidenceOf = evidenceReader(query, pool, frequenciesOf(database, titleTerms));
  return chosen.map((match) => {
    const { note, text } = match;
    const evidence = evidenceOf(match);
    const standing = priorOf(note, viewpoint);
    const fit = (1 + RANKING.title * evidence.titleCovered) * (1 - RANKING.offTopic * evidence.offTopic);
    const matched = query.terms.filter((term) => text.held[term.slot]).map((term) => term.text);
    return {
      note,
      score: text.score * fit * standing,
      confidence: confidenceOf(evidence),
      standing,
      evidence,
      matched,
    };
  });
}

function deepen(database: Database, query: Query, pool: Match[], ranked: RankedNote[], options: RankOptions) {
  const scores = new Map(ranked.map(({ note, score, standing }) => [note.id, score / standing]));
  const scale = Math.max(...scores.values());
  const fused = deepScores(database, query, { matches: pool, scores }, options);
  const ids = bestFirst(fused).map(([id]) => id);
  const found = loadCandidates(database, ids, options.filter, { ...options.effort, pool: options.effort.weighed });
  const matches = found.map((note) => ({ note, text: matchText(query, note) }));
  return weigh(database, query, pool, matches, options).map((entry) => {
    const share = fused.get(entry.note.id) ?? 0;
    // Only what the second opinions add to a note counts as support.
    const gain = Math.max(0, share - entry.score / entry.standing / scale);
    const confidence = confidenceOf(entry.evidence, RANKING.deepSupport * gain);
    return { ...entry, score: share * scale * entry.standing, confidence };
  });
}

/**
 * The current version ends a chain of notes that supersede each other. The result is undefined if it fails the filter.
 */
export function currentVersion(
  database: Database,
  old: NoteCard,
  filter: NoteFilter,
  effort: Effort,
): Candidate | undefined {
  let id = old.successor;
  for (let steps = 0; id !== null && steps < LONGEST_SUCCESSION; steps++) {
    const next = database.get<{ successor: number | null }>("SELECT successor FROM notes WHERE id = ?", id)?.successor;
    if (!next) return loadCandidates(database, [id], filter, effort)[0];
    id = next;
  }
  return undefined;
}

/** A superseded note hands its match to its successor, and falls behind it. */
function giveWay(database: Database, ranked: RankedNote[], options: RankOptions): RankedNote[] {
  const byId = new Map(ranked.map((entry) => [entry.note.id, entry]));
  for (const old of ranked) {
    if (old.note.successor === null) continue;
    const note = currentVersion(database, old.note, options.filter, options.effort);
    // What another project has moved on from still holds here.
    const elsewhere = "SELECT 1 FROM notes WHERE id = ? AND project != ?";
    const stillHolds = !note && database.get(elsewhere, old.note.successor, options.project ?? null);
    byId.set(
      old.note.id,
      stillHolds
        ? { ...old, note: { ...old.note, successor: null } }
        : { ...old, score: old.score * RANKING.superseded, confidence: 0 },
    );
    if (!note) continue;
    const own = byId.get(note.id);
    const standing = priorOf(note, options);
    const heir =
      own && own.confidence >= old.confidence ? own : { ...old, note, standing, replaces: old.note.shownPath };
    byId.set(note.id, { ...heir, score: Math.max(own?.score ?? 0, old.score, (old.score / old.standing) * standing) });
  }
  return [...byId.values()];
}

/** The best matches of `text` are weighed, and so are `others`, however little they match. */
export function weighMatches(database: Database, text: string, options: RankOptions, others: Candidate[] = []) {
  const query = parseQuery(database, text);
  const pool = findCandidates(database, query, options.filter, options.effort)
    .map((note) => ({ note, text: matchText(query, note) }))
    .sort((a, b) => b.text.score - a.text.score);
  const chosen = pool
    .map((match) => ({ match, score: match.text.score * priorOf(match.note, options) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, options.effort.weighed)
    .map(({ match }) => match);
  for (const note of others) {
    if (!chosen.some((match) => match.note.id === note.id)) chosen.push({ note, text: matchText(query, note) });
  }
  return { query, pool, ranked: weigh(database, query, pool, chosen, options) };
}

/** The best note comes first, once superseded notes have given way. */
export function inFinalOrder(database: Database, ranked: RankedNote[], options: RankOptions): RankedNote[] {
  return giveWay(database, ranked, options).sort((a, b) => b.score - a.score || (a.note.path < b.note.path ? -1 : 1));
}

export function rankNotes(database: Database, text: string, options: RankOptions): Ranking {
  const { query, pool, ranked } = weighMatches(database, text, options);
  const surest = ranked.reduce((best, { confidence }) => Math.max(best, confidence), 0);
  const isDeep = ranked.length > 0 && surest < CONFIDENT && hasDeepPath(options.settings);
  const notes = inFinalOrder(database, isDeep ? deepen(database, query, pool, ranked, options) : ranked, options);
  return { notes, path: isDeep ? "deep" : "fast", query };
}
