/** Points, known only by how far apart they are. */
export interface Space {
  size: number;
  /** Measures from `point`. The function holds until the next call. */
  measureFrom(point: number): (other: number) => number;
  /** The distances of all pairs, row after row. */
  allDistances(): Float32Array;
  /** Names pairs that are likely to be near, at far less cost than all pairs. */
  suggestPairs(suggest: (point: number, others: Iterable<number>) => void): void;
}

/** The straight line between two unit vectors. */
export const distanceAt = (cosine: number): number => Math.sqrt(Math.max(0, 2 - 2 * cosine));
export const cosineAt = (distance: number): number => 1 - distance ** 2 / 2;

/** Whole numbers below a limit, the same on every run, so that the same notes give the same clusters. */
export function seededRandom(): (limit: number) => number {
  let state = 1;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}
