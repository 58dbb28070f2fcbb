import type { Settings } from "../config/settings.js";
import type { Database } from "../core/sqlite.js";
import { matchText } from "./bm25.js";
import { type Effort, findCandidates, type NoteFilter } from "./candidates.js";
import type { Match } from "./evidence.js";
import { bestFirst, followLinks, personalisedPageRank, type Scores } from "./link-walks.js";
import type { Query } from "./query.js";
import { withRelevanceFeedback } from "./relevance-feedback.js";

const RANK_FUSION_K = 60;
const SEEDS = 8;

export const hasDeepPath = (settings: Settings): boolean =>
  settings.prf_enabled || settings.rrf_enabled || settings.ppr_enabled || settings.multi_hop_enabled;

/** The rankings are averaged by rank or by score, and scaled so that a note that leads them all gets 1. */
function fuse(rankings: Scores[], byRank: boolean): Scores {
  const fused: Scores = new Map();
  for (const ranking of rankings) {
    const ordered = bestFirst(ranking);
    const best = ordered[0]?.[1] || 1;
    for (const [place, [id, score]] of ordered.entries()) {
      const share = byRank ? RANK_FUSION_K / (RANK_FUSION_K + place) : score / best;
      fused.set(id, (fused.get(id) ?? 0) + share / rankings.length);
    }
  }
  return fused;
}

/**
 * An unsure query gets further rankings, which are fused with the first. That one is `scores`, which ranks `matches`.
 */
export function deepScores(
  database: Database,
  query: Query,
  { matches, scores }: { matches: Match[]; scores: Scores },
  { settings, filter, effort }: { settings: Settings; filter: NoteFilter; effort: Effort },
): Scores {
  const rankings = [scores];
  const seeds = new Map(bestFirst(scores).slice(0, SEEDS));
  if (settings.prf_enabled) {
    const expanded = withRelevanceFeedback(database, query, matches);
    const found = findCandidates(database, expanded, filter, effort);
    rankings.push(new Map(found.map((note) => [note.id, matchText(expanded, note).score])));
  }
  if (settings.rrf_enabled) rankings.push(new Map(matches.map(({ note, text }) => [note.id, text.passage])));
  if (settings.ppr_enabled) rankings.push(personalisedPageRank(database, seeds));
  if (settings.multi_hop_enabled) rankings.push(followLinks(database, scores));
  return fuse(rankings, settings.rrf_enabled);
}
