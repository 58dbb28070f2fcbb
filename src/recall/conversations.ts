import { isOpenToCaller } from "../archive/readers.js";
import { resumeCommand } from "../archive/resume.js";
import { readArchive } from "../archive/store.js";
import { type TurnFilter, type TurnMatch, turnIndexPath, whereOf, withTurnIndex } from "../archive/turn-index.js";
import { embedTurns, nearestTurns } from "../archive/turn-vectors.js";
import { dialogueOf, type Turn } from "../archive/turns.js";
import type { Context } from "../config/context.js";
import { isExcluded } from "../config/off-switches.js";
import { withReadableDatabase } from "../config/read-only-home.js";
import { describeError } from "../core/errors.js";
import type { Database } from "../core/sqlite.js";
import { cutMiddle, oneLine, piecesOf } from "../core/text.js";
import { localStamp } from "../core/time.js";
import { isWritable } from "../core/writable.js";
import type { ReadTurns } from "../postgres/archive/matches.js";
import { redactQuery } from "../postgres/redact-query.js";
import { usesPostgres } from "../postgres/settings.js";
import { contentTerms } from "../search/terms.js";
import type { Embedder } from "../semantic/embedder.js";

const MAX_QUERY_TERMS = 64;
const POOL = 200;
const RANK_OFFSET = 10;
/** The worker embeds in the background; a search only catches up with the latest sessions. */
const CATCH_UP_MS = 3000;
const EXCERPT_CHARS = 300;
const TURN_CHARS = 2000;

export interface TurnQuery extends TurnFilter {
  text: string;
  limit: number;
  /** This many turns are given on each side of a match. */
  around: number;
}

/** People script against these names. */
export interface TurnResult {
  session_id: string;
  project: string;
  date: string;
  turn: number;
  summary: string;
  excerpt: string;
  score: number;
  resume: string;
  /** The match and its neighbours come in order. */
  turns: { turn: number; date: string; summary: string; text: string }[];
}

const termsOf = (text: string): string[] => [...new Set(contentTerms(text))].slice(0, MAX_QUERY_TERMS);
const poolFor = ({ limit }: TurnQuery): number => Math.max(POOL, 4 * limit);

function matchWords(database: Database, query: TurnQuery): TurnMatch[] {
  const terms = termsOf(query.text);
  if (terms.length === 0) return [];
  const { where, values } = whereOf(query);
  // What the person asked says most about a turn, and the commands that ran say least.
  return database.all(
    `SELECT session, number, entry, -bm25(terms, 2, 1, 0.4) AS score FROM terms JOIN turns ON turns.id = terms.rowid
     WHERE terms MATCH ? AND ${where} ORDER BY score DESC, time DESC, session LIMIT ?`,
    terms.map((term) => `"${term.replaceAll('"', '""')}"`).join(" OR "),
    ...values,
    poolFor(query),
  );
}

/** The excerpt is the piece that holds most of the query's words, or the turn's opening if none holds any. */
function excerptOf(turn: Turn, query: string): string {
  const wanted = new Set(contentTerms(query));
  let best = { text: "", found: -1 };
  for (const { speaker, text } of turn.passages) {
    for (const piece of piecesOf(text, EXCERPT_CHARS)) {
      const found = new Set(contentTerms(piece).filter((term) => wanted.has(term))).size;
      if (found > best.found) best = { text: `${speaker}: ${oneLine(piece)}`, found };
    }
  }
  return best.text;
}

function archiveReader(context: Context): ReadTurns {
  return async (id, first, last) => {
    const near = new Map<number, Turn>();
    const session = await readArchive(context, id, (turn, number) => {
      if (number >= first) near.set(number, turn);
      return number < last;
    });
    return [session, near];
  };
}

async function widen(context: Context, match: TurnMatch, query: TurnQuery, read: ReadTurns): Promise<TurnResult[]> {
  const [session, near] = await read(match.session, match.number - query.around, match.number + query.around);
  const turn = near.get(match.number);
  if (!session || !turn || isExcluded(context, session.folder) || !isOpenToCaller(context, session)) return [];
  const turns = [...near].map(([number, one]) => ({
    turn: number,
    date: localStamp(one.time),
    summary: one.summary,
    text: cutMiddle(dialogueOf(one), TURN_CHARS),
  }));
  return [
    {
      session_id: session.id,
      project: session.project,
      date: localStamp(turn.time),
      turn: match.number,
      summary: turn.summary,
      excerpt: excerptOf(turn, query.text),
      score: Number(match.score.toPrecision(4)),
      resume: resumeCommand(session),
      turns,
    },
  ];
}

/** Reciprocal rank fusion needs no common scale. A turn counts once per ranking, even if a fork has copied it. */
function fuse(rankings: TurnMatch[][]): TurnMatch[] {
  const fused = new Map<string, TurnMatch>();
  for (const ranking of rankings) {
    const counted = new Set<string>();
    for (const match of ranking) {
      if (counted.has(match.entry)) continue;
      counted.add(match.entry);
      const known = fused.get(match.entry) ?? { ...match, score: 0 };
      fused.set(match.entry, { ...known, score: known.score + RANK_OFFSET / (RANK_OFFSET + counted.size - 1) });
    }
  }
  return [...fused.values()].sort((a, b) => b.score - a.score);
}

/** Turns of past sessions match by their words and, given an embedder, by their meaning. The best comes first. */
export async function searchSessions(
  context: Context,
  query: TurnQuery,
  embedder?: Embedder,
  warn?: (line: string) => void,
): Promise<TurnResult[]> {
  const resultsOf = async (rankings: TurnMatch[][], read: ReadTurns): Promise<TurnResult[]> => {
    const results: TurnResult[] = [];
    for (const match of fuse(rankings))
      if (results.length < query.limit) results.push(...(await widen(context, match, query, read)));
    return results;
  };
  if (embedder && isWritable(turnIndexPath(context)))
    await withTurnIndex(context, (database) => embedTurns(database, context, embedder, CATCH_UP_MS));
  if (usesPostgres(context) && context.settings.postgres_archive) {
    const { withServerMatches } = await import("../postgres/archive/matches.js");
    const text = redactQuery(query.text);
    const [vector] = (await embedder?.embed([text])) ?? [];
    try {
      return await withServerMatches(
        context,
        { ...query, terms: termsOf(text), pool: poolFor(query), vector },
        resultsOf,
      );
    } catch (error) {
      warn?.(`Only this machine's sessions were searched. ${describeError(error)}`);
    }
  }
  const rankings = await withReadableDatabase(context, turnIndexPath(context), (readable) =>
    withTurnIndex(readable, async (database) => [
      ...(embedder ? [await nearestTurns(database, embedder, query.text, query)] : []),
      matchWords(database, query),
    ]),
  );
  return resultsOf(rankings, archiveReader(context));
}
