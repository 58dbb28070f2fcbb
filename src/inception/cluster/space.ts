/** A space knows its points only by how far apart they are. */
export interface Space {
  size: number;
  /** The returned function measures from `point`, and is valid until the next call. */
  measureFrom(point: number): (other: number) => number;
  /** The distances of all pairs come row after row. */
  allDistances(): Float32Array;
  /** The suggested pairs are likely to be near, and cost far less than all pairs. */
  suggestPairs(suggest: (point: number, others: Iterable<number>) => void): void;
}

/** The distance is the straight line between two unit vectors. */
export const distanceAt = (cosine: number): number => Math.sqrt(Math.max(0, 2 - 2 * cosine));
export const cosineAt = (distance: number): number => 1 - distance ** 2 / 2;

/**
 * The generator gives the same whole numbers below a limit on every run, so that the same notes give the same clusters.
 */
export function seededRandom(): (limit: number) => number {
  let state = 1;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}
