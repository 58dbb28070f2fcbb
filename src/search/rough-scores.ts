import { SIZE_CLASSES } from "./postings.js";

export interface ScoredList {
  /** The ids of the notes that hold one term, in rising order. */
  ids: number[];
  /** A note gains the entry of its size class. Scores are told apart down to a hundredth. */
  gains: number[];
}

function addGains(scores: Float32Array, touched: number[], { ids, gains }: ScoredList): void {
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at] as number;
    const slot = (id / SIZE_CLASSES) | 0;
    const score = scores[slot] as number;
    if (score === 0) touched.push(id);
    scores[slot] = score + (gains[id % SIZE_CLASSES] as number);
  }
}

/** Each note becomes one number that sorts by its score and leaves its id as the remainder by `idLimit`. */
function sortKeys(scores: Float32Array, ids: number[], idLimit: number): Float64Array {
  const keys = new Float64Array(ids.length);
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at] as number;
    keys[at] = (((scores[(id / SIZE_CLASSES) | 0] as number) * 100) | 0) * idLimit + id;
  }
  return keys;
}

/** The result gives the ids of as many notes as are asked for, those with the highest sum of gains first. */
export function byRoughScore(lists: ScoredList[]): (most: number) => number[] {
  const idLimit = Math.max(0, ...lists.map(({ ids }) => ids.at(-1) ?? 0)) + 1;
  const scores = new Float32Array(Math.floor(idLimit / SIZE_CLASSES) + 1);
  const touched: number[] = [];
  for (const list of lists) addGains(scores, touched, list);
  // Sorting bare numbers is native, and many times faster than any comparison in JavaScript.
  const keys = sortKeys(scores, touched, idLimit).sort().reverse();
  return (most) => Array.from(keys.subarray(0, most), (key) => key % idLimit);
}
