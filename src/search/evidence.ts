import type { TextMatch } from "./bm25.js";
import type { Candidate } from "./candidates.js";
import { FOREIGN_STOP_STEMS } from "./common-words.js";
import { areNearCopies } from "./near-copies.js";
import type { Frequency } from "./postings.js";
import type { Query, QueryTerm } from "./query.js";
import { isSpecific, rarity } from "./rarity.js";

export interface Match {
  note: Candidate;
  text: TextMatch;
}

/** These signs show that a note answers a query. They mean the same in any vault, and none is the query's length. */
export interface Evidence {
  /**
   * This is the query weight that the note's titles, labels and opening hold, over the square root of the whole weight.
   */
  upFront: number;
  /** This is the log of the number of query words that the note holds. */
  words: number;
  /** This is the log of the weight that the note's titles and labels hold. */
  head: number;
  /** The query covers this share of the note's title, or of an alias. */
  titleCovered: number;
  /** This is the log of the title's weight that the query leaves out. */
  titleMissed: number;
  /** This is 1 when the query names tags or folders and the note mentions none, and 0.5 when only its body does. */
  offTopic: number;
  /** No note holds this share of the query. */
  unknown: number;
  /** This is the log of the note's length, since a long note holds more words by chance. */
  length: number;
  /** This is the note's score divided by the best score. */
  nearBest: number;
  /** The note stands this far above the notes that match by chance. */
  lead: number;
  /** This falls from 1 at one note to 0 at 2,000 and more, since a smaller vault has fewer chance matches. */
  smallVault: number;
  /** The note holds this share of the query up front. It is 0 unless the query names the note. */
  plainShare: number;
}

/** The scores at these places in the ranking stand for chance. */
const RUNNER_UP_PLACES = [5, 20];
const SURE = 0.8;
const FEW_HOLDERS = 2;
/** An identifier names its subject whatever else the query says. */
const IDENTIFIER_SHARE = 0.75;
/** Every query is taken to have an extra word of this weight, so that one matching word is not a full match. */
const SMOOTHING = 4;

/** An identifier counts in full when it is there whole, and otherwise by its parts. */
function wordShare<Term>(word: Term[], strengthOf: (term: Term) => number, weightOf: (term: Term) => number): number {
  const whole = strengthOf(word[0] as Term);
  if (word.length === 1) return whole;
  let [held, all] = [0, 0];
  for (const part of word.slice(1)) {
    held += weightOf(part) * strengthOf(part);
    all += weightOf(part);
  }
  return Math.max(whole, (0.9 * held) / all);
}

function titleCover(query: Query, titles: string, frequencies: Map<string, Frequency>): [number, number] {
  const weightOf = (term: string): number => rarity(term, frequencies.get(term)?.notes ?? 0, query.notes);
  const strengthOf = (term: string): number => query.spellings.get(term)?.strength ?? 0;
  let best: [number, number] | undefined;
  for (const title of titles.split("\n")) {
    let [covered, all] = [0, 0];
    for (const joined of new Set(title.split(" "))) {
      const word = joined.split("_");
      const weight = weightOf(word[0] as string);
      covered += weight * wordShare(word, strengthOf, weightOf);
      all += weight;
    }
    if (!best || covered / all > best[0]) best = [covered / all, all - covered];
  }
  // A title that the query does not touch is no better for being short, nor a very long one much worse.
  const [share, missed] = best ?? [0, 0];
  return [share, Math.min(24, share > 0 ? missed : Math.max(missed, 14))];
}

/** Many notes that all hold most of the query are one answer told many times, not a sign that it matches by chance. */
function leadOver(runnersUp: number[], score: number, shareHeld: number): number {
  const mostByChance = score * (1 - shareHeld ** 2);
  return runnersUp.reduce((sum, other) => sum + Math.log((score + 3) / (Math.min(other, mostByChance) + 3)), 0);
}

/**
 * A note is named if its title and labels have two specific words of the query, or one that hardly any other note has.
 */
function isNamed(query: Query, { heldInHead }: TextMatch, titleCovered: number, copies: number): boolean {
  const named = query.words.flatMap(([whole]) =>
    whole && (heldInHead[whole.slot] as number) > SURE && isSpecific(whole.text) ? whole : [],
  );
  if (named.length >= 2 && titleCovered >= 1 / 3) return true;
  return titleCovered > 0 && named.some((term) => term.holders <= FEW_HOLDERS * copies);
}

/** The query must hold a whole identifier from the note's title, and one that hardly any other note has. */
function namesIdentifier(query: Query, { titles }: Candidate): boolean {
  const isRare = (whole: QueryTerm): boolean => whole.holders <= FEW_HOLDERS && query.identifiers.has(whole.text);
  return query.words.some(
    ([whole]) => whole && isRare(whole) && titles.split(/[ \n]/).some((word) => word.startsWith(`${whole.text}_`)),
  );
}

/**
 * The returned function weighs any note. It needs the query's best `matches` in order, and the frequencies of title
 * terms.
 */
export function evidenceReader(
  query: Query,
  matches: Match[],
  frequencies: Map<string, Frequency>,
): (match: Match) => Evidence {
  let [weight, wordRarity, unknownRarity] = [SMOOTHING, SMOOTHING, 0];
  for (const term of query.terms) weight += term.weight;
  for (const word of query.words) {
    const whole = word[0] as QueryTerm;
    wordRarity += whole.rarity;
    if (whole.holders === 0) unknownRarity += whole.rarity;
  }
  const topics = [...query.spellings.values()]
    .filter(({ strength, labels, notes }) => strength > SURE && labels >= 2 && labels > notes / 4)
    .map(({ term }) => term.slot);
  // Near-copies are one answer, so only the first of them takes a place in the ranking.
  const distinct: Match[] = [];
  for (const match of matches) if (!distinct.some(({ note }) => areNearCopies(note, match.note))) distinct.push(match);
  const runnersUp = RUNNER_UP_PLACES.map((place) => distinct[place]?.text.score ?? 0);
  const bestScore = matches[0]?.text.score || 1;

  return ({ note, text }) => {
    let [anywhere, upFront, head, words] = [0, 0, 0, 0];
    query.terms.forEach((term) => {
      anywhere += term.weight * (text.held[term.slot] as number);
      upFront += term.weight * (text.heldUpFront[term.slot] as number);
      head += term.weight * (text.heldInHead[term.slot] as number);
    });
    const strengthOf = (term: QueryTerm): number => text.held[term.slot] as number;
    query.words.forEach((word) => {
      if (FOREIGN_STOP_STEMS.has((word[0] as QueryTerm).text)) return;
      words += wordShare(word, strengthOf, (term) => term.rarity);
    });
    const lacksTopic = (held: number[]): number =>
      topics.length > 0 && !topics.some((slot) => (held[slot] as number) > SURE) ? 0.5 : 0;
    const [titleCovered, missed] = titleCover(query, note.titles, frequencies);
    const hasCopies = distinct.length < matches.length;
    const copies = (hasCopies && matches.filter((other) => areNearCopies(note, other.note)).length) || 1;
    return {
      upFront: upFront / Math.sqrt(weight),
      words: Math.log1p(words),
      head: Math.log(head + 2),
      titleCovered,
      plainShare: Math.max(
        isNamed(query, text, titleCovered, copies) ? upFront / (weight - SMOOTHING) : 0,
        namesIdentifier(query, note) ? IDENTIFIER_SHARE : 0,
      ),
      titleMissed: Math.log(missed + 3),
      offTopic: lacksTopic(text.held) + (note.labels ? lacksTopic(text.heldInHead) : 0),
      unknown: unknownRarity / wordRarity,
      length: Math.log(Math.min(200, Math.max(25, text.length))),
      nearBest: text.score / bestScore,
      smallVault: Math.max(0, Math.log(2010 / (query.notes + 10)) / Math.log(2010 / 11)),
      lead: leadOver(runnersUp, text.score, anywhere / weight),
    };
  };
}
