import type { Database } from "../core/sqlite.js";

/** The keys are note ids. */
export type Scores = Map<number, number>;

const PAGE_RANK = { follow: 0.5, steps: 3, walkers: 24 };
const HOPS = { count: 2, inherited: 0.6 };
const MOST_LINKS = 24;

/** Project indexes and daily logs link to everything, so a walk stays among real notes. */
function linkedNotes(database: Database, id: number, bothWays: boolean): number[] {
  const sql = `SELECT id FROM (
      SELECT target AS linked FROM links WHERE source_note = ?1
      UNION ALL SELECT source_note FROM links WHERE target = ?1 AND ?2
    ) CROSS JOIN notes ON id = linked WHERE role = 'note' AND id != ?1 LIMIT ${MOST_LINKS}`;
  return [...new Set(database.all<{ id: number }>(sql, id, Number(bothWays)).map((row) => row.id))];
}

export const bestFirst = (scores: Scores): [number, number][] => [...scores].sort((a, b) => b[1] - a[1]);

function add(scores: Scores, id: number, amount: number): void {
  scores.set(id, (scores.get(id) ?? 0) + amount);
}

/** Walkers start at the seeds and follow links either way. The scores say where they come to rest. */
export function personalisedPageRank(database: Database, seeds: Scores): Scores {
  const resting: Scores = new Map();
  let walking = seeds;
  for (let step = 0; step < PAGE_RANK.steps; step++) {
    const next: Scores = new Map();
    for (const [id, mass] of bestFirst(walking).slice(0, PAGE_RANK.walkers)) {
      const linked = linkedNotes(database, id, true);
      add(resting, id, mass * (1 - PAGE_RANK.follow));
      for (const target of linked) add(next, target, (mass * PAGE_RANK.follow) / linked.length);
    }
    walking = next;
  }
  return resting;
}

/** The result holds the seeds and the notes that they lead to. Each hop inherits a share of the score before it. */
export function followLinks(database: Database, seeds: Scores): Scores {
  const reached = new Map(seeds);
  let frontier = bestFirst(seeds).slice(0, 3);
  for (let hop = 0; hop < HOPS.count; hop++) {
    const next: Scores = new Map();
    for (const [id, score] of frontier) {
      for (const target of linkedNotes(database, id, false)) {
        const inherited = score * HOPS.inherited;
        if (inherited <= (reached.get(target) ?? 0)) continue;
        reached.set(target, inherited);
        next.set(target, inherited);
      }
    }
    frontier = bestFirst(next).slice(0, MOST_LINKS);
  }
  return reached;
}
