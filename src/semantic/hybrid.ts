import type { Database } from "../core/sqlite.js";
import { inFinalOrder, type Ranking, type RankOptions } from "../search/rank.js";
import { type HybridCandidate, hybridCandidates } from "./candidates.js";
import { confidenceWithMeaning } from "./confidence.js";
import { cosine } from "./embedder.js";
import { fusedScorer } from "./fusion.js";
import type { Purpose, SemanticQuery } from "./query.js";
import { rerank } from "./rerank.js";
import type { Vectors } from "./vector-table.js";

/** A note with no word of the query and a cosine under this is merely the least far of the unrelated. */
const UNRELATED = 0.2;
/** Reading a title takes a few milliseconds, so it is done for the best few, and only where they are near enough. */
const ECHOES = { notes: 3, fromCosine: 0.3 };
/** A query is unsure while its best confidence lies between these. A search has no silence to fall back on. */
const UNSURE: Record<Purpose, [number, number]> = { search: [0, 0.9], recall: [0.2, 0.8] };

/** Near in topic is not enough: a title with one word that the prompt has nothing like is usually about something else. */
async function titleEcho(
  { lexical }: HybridCandidate,
  { embedder, reading }: SemanticQuery,
): Promise<number | undefined> {
  const { tokens } = await embedder.read(lexical.note.title);
  if (tokens.length === 0) return undefined;
  return Math.min(...tokens.map((token) => Math.max(0, ...reading.tokens.map((said) => cosine(token, said)))));
}

/** The candidates carry all that is known before re-ranking. The best comes first. */
export async function scoreCandidates(index: Database, table: Vectors, question: SemanticQuery, options: RankOptions) {
  const { found: all, query } = hybridCandidates(
    index,
    await table.compare(question.reading.vector),
    question.text,
    options,
  );
  const found = all.filter(({ lexical, near }) => lexical.score > 0 || (near?.best ?? 0) >= UNRELATED);
  const scoreOf = fusedScorer(found);
  found.sort((a, b) => scoreOf(b) - scoreOf(a));
  for (const entry of found.slice(0, ECHOES.notes)) {
    if ((entry.near?.best ?? 0) >= ECHOES.fromCosine) entry.titleEcho = await titleEcho(entry, question);
  }
  return { found, query };
}

/** Notes are ranked by their words and their meaning. An unsure question's notes are re-ranked. */
export async function rankByMeaning(
  index: Database,
  table: Vectors,
  question: SemanticQuery,
  options: RankOptions,
): Promise<Ranking> {
  const { found, query } = await scoreCandidates(index, table, question, options);
  const surest = Math.max(0, ...found.map((entry) => confidenceWithMeaning(entry, found)));
  const [from, to] = UNSURE[question.purpose];
  const isDeep = question.reranker !== undefined && found.length > 1 && surest >= from && surest < to;
  if (isDeep) await rerank(table, found, query, question);
  const scoreOf = fusedScorer(found);
  const ranked = found.map((entry) => ({
    ...entry.lexical,
    score: scoreOf(entry),
    confidence: confidenceWithMeaning(entry, found),
    meaning: entry.near && { cosine: entry.near.best, judged: entry.judged },
  }));
  return { notes: inFinalOrder(index, ranked, options), path: isDeep ? "deep" : "fast", query };
}
