import type { Query } from "../search/query.js";
import { contentTerms } from "../search/terms.js";
import type { HybridCandidate } from "./candidates.js";
import type { Purpose, SemanticQuery } from "./query.js";
import type { Vectors } from "./vector-table.js";

/** A budget limits how much the cross-encoder reads. A prompt waits for it, so recall's is smaller. */
const BUDGETS: Record<Purpose, { notes: number; passages: number; chars: number }> = {
  search: { notes: 8, passages: 2, chars: 12_000 },
  recall: { notes: 4, passages: 1, chars: 2600 },
};
/** This weighs a passage's share of the query's words, beside its cosine, in choosing which passages to read. */
const WORDS_IN_PASSAGE = 0.5;

/** The passage that is likeliest to answer the query comes first. */
function bestPassages(table: Vectors, { lexical, near }: HybridCandidate, query: Query): string[] {
  const whole = query.terms.reduce((sum, { weight }) => sum + weight, 0) || 1;
  const shareOf = (text: string): number => {
    const terms = new Set(contentTerms(text).map((term) => query.spellings.get(term)?.term));
    return [...terms].reduce((sum, term) => sum + (term?.weight ?? 0), 0) / whole;
  };
  const texts = table.passages(lexical.note.path);
  return texts
    .map((text, at) => ({ text, fit: (near?.cosines[at] ?? 0) + WORDS_IN_PASSAGE * shareOf(text) }))
    .slice(texts.length > 1 ? 1 : 0)
    .sort((a, b) => b.fit - a.fit)
    .map(({ text }) => text);
}

/** `judged` is set on as many of `found`, from the first, as the budget allows. */
export async function rerank(
  table: Vectors,
  found: HybridCandidate[],
  query: Query,
  question: SemanticQuery,
): Promise<void> {
  const { reranker, gist, purpose } = question;
  if (!reranker) return;
  const budget = BUDGETS[purpose];
  let charsLeft = budget.chars;
  for (const entry of found.filter(({ near }) => near).slice(0, budget.notes)) {
    const passages = bestPassages(table, entry, query).slice(0, budget.passages);
    for (const passage of passages) charsLeft -= gist.length + passage.length;
    if (charsLeft < 0) return;
    for (const passage of passages) entry.judged = Math.max(entry.judged ?? -Infinity, await reranker(gist, passage));
  }
}
