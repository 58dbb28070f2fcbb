import { type NoteTerms, splitTerms } from "./postings.js";
import type { Query, QueryTerm } from "./query.js";

const BM25 = {
  k1: 1.2,
  b: 0.55,
  title: 0.7,
  label: 0.7,
  openingTerms: 30,
  passageTerms: 30,
  passageShare: 0.65,
  phrase: 0.25,
};

/** A match describes how well a note's text meets a query. */
export interface TextMatch {
  score: number;
  /** This scores the note's best passage alone. */
  passage: number;
  /** Each query term's slot says how surely the note holds the term anywhere, from 0 to 1. */
  held: number[];
  /** This is like `held`, but covers only the titles and labels. */
  heldInHead: number[];
  /** This covers the titles, the labels and the opening of the body, where a note says what it is about. */
  heldUpFront: number[];
  /** This counts the terms in the body. */
  length: number;
}

interface Hit {
  at: number;
  term: QueryTerm;
  strength: number;
}

function hitsIn(terms: string[], query: Query): Hit[] {
  const hits: Hit[] = [];
  for (let at = 0; at < terms.length; at++) {
    const spelling = query.spellings.get(terms[at] as string);
    if (spelling) hits.push({ at, term: spelling.term, strength: spelling.strength });
  }
  return hits;
}

const saturated = (count: number, lengthFactor: number): number =>
  Math.min(count * 1.5, (count * (BM25.k1 + 1)) / (count + BM25.k1 * lengthFactor));

/** A passage is any run of `passageTerms` terms, and the result is the best one's score. */
function bestPassage(hits: Hit[], slots: number): number {
  const counts = new Array<number>(slots).fill(0);
  let [first, score, best] = [0, 0, 0];
  const count = ({ term, strength }: Hit, sign: number): void => {
    const before = counts[term.slot] as number;
    const after = Math.max(0, before + sign * strength);
    counts[term.slot] = after;
    score += term.weight * (Math.min(after, 0.8 + after / 5, 1.4) - Math.min(before, 0.8 + before / 5, 1.4));
  };
  for (const hit of hits) {
    count(hit, 1);
    while ((hits[first] as Hit).at <= hit.at - BM25.passageTerms) count(hits[first++] as Hit, -1);
    if (score > best) best = score;
  }
  return best;
}

/** A pair of terms adds weight if they follow each other in both the query and the note. */
function phraseWeight(query: Query, hitLists: Hit[][]): number {
  const weights = new Map<number, number>();
  for (const hits of hitLists) {
    for (let at = 1; at < hits.length; at++) {
      const before = hits[at - 1] as Hit;
      const hit = hits[at] as Hit;
      const pair = before.term.slot * query.terms.length + hit.term.slot;
      if (hit.at - before.at > 2 || !query.pairs.has(pair)) continue;
      weights.set(pair, Math.min(before.term.weight * before.strength, hit.term.weight * hit.strength));
    }
  }
  let sum = 0;
  for (const weight of weights.values()) sum += weight;
  return sum;
}

/** The terms of `hits` are marked as held, and the result is the weight that this adds. */
function hold(held: number[], hits: Hit[], before = Infinity): number {
  let added = 0;
  for (let index = 0; index < hits.length; index++) {
    const { at, term, strength } = hits[index] as Hit;
    if (at >= before) break;
    if (strength <= (held[term.slot] as number)) continue;
    added += term.weight * (strength - (held[term.slot] as number));
    held[term.slot] = strength;
  }
  return added;
}

/** The score is BM25 over the note's text and its best passage, plus a bonus for titles, labels and shared phrases. */
export function matchText(query: Query, note: NoteTerms): TextMatch {
  const body = note.body.split(" ");
  const inBody = hitsIn(body, query);
  const inTitles = hitsIn(splitTerms(note.titles), query);
  const inLabels = hitsIn(note.labels.split(" "), query);
  const heldInHead = new Array<number>(query.terms.length).fill(0);
  let score = BM25.title * hold(heldInHead, inTitles);
  score += BM25.label * hold(heldInHead, inLabels);
  const heldUpFront = heldInHead.slice();
  hold(heldUpFront, inBody, BM25.openingTerms);
  const held = heldUpFront.slice();
  hold(held, inBody);

  const counts = new Map<QueryTerm, number>();
  inBody.concat(inTitles, inLabels).forEach(({ term, strength }) => {
    counts.set(term, (counts.get(term) ?? 0) + strength);
  });
  const lengthFactor = 1 - BM25.b + (BM25.b * body.length) / query.averageLength;
  counts.forEach((count, term) => {
    const sureness = held[term.slot] as number;
    score += (1 - BM25.passageShare) * term.weight * sureness * saturated(count / sureness, lengthFactor);
  });
  const passage = bestPassage(inBody, query.terms.length);
  score += BM25.passageShare * passage + BM25.phrase * phraseWeight(query, [inTitles, inBody]);
  return { score, passage, length: body.length, held, heldInHead, heldUpFront };
}
