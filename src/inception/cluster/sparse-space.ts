import { NeighbourGraph } from "./neighbour-graph.js";
import { distanceAt, type Space } from "./space.js";

/** These limit the postings that are read in search of a point's neighbours, and the points that are then suggested. */
const POSTINGS_A_POINT = 4000;
const SUGGESTIONS = 32;

/** Row `r` has the cells from `starts[r]` up to `starts[r + 1]`. */
export interface SparseRows {
  starts: Int32Array;
  columns: Int32Array;
  values: Float32Array;
}

function transposed({ starts, columns, values }: SparseRows, width: number): SparseRows {
  const result = {
    starts: new Int32Array(width + 1),
    columns: new Int32Array(columns.length),
    values: new Float32Array(columns.length),
  };
  const free = new Int32Array(width);
  for (const column of columns) free[column] = (free[column] as number) + 1;
  for (let column = 0; column < width; column++)
    result.starts[column + 1] = (result.starts[column] as number) + (free[column] as number);
  free.set(result.starts.subarray(0, width));
  for (let row = 0; row + 1 < starts.length; row++) {
    for (let cell = starts[row] as number; cell < (starts[row + 1] as number); cell++) {
      const at = (free[columns[cell] as number] as number)++;
      result.columns[at] = row;
      result.values[at] = values[cell] as number;
    }
  }
  return result;
}

/** The rows are term vectors of unit length, each with its heaviest term first. */
export class SparseSpace implements Space {
  readonly size: number;
  private readonly postings: SparseRows;
  /** This holds the row of `spreadPoint`, with a place for every term. */
  private readonly spread: Float32Array;
  private spreadPoint = 0;

  constructor(
    private readonly rows: SparseRows,
    terms: number,
  ) {
    this.size = rows.starts.length - 1;
    this.postings = transposed(rows, terms);
    this.spread = new Float32Array(terms);
  }

  measureFrom(point: number): (other: number) => number {
    const { spread } = this;
    const { starts, columns, values } = this.rows;
    for (const term of columns.subarray(starts[this.spreadPoint], starts[this.spreadPoint + 1])) spread[term] = 0;
    for (let cell = starts[point] as number; cell < (starts[point + 1] as number); cell++)
      spread[columns[cell] as number] = values[cell] as number;
    this.spreadPoint = point;
    return (other) => {
      let cosine = 0;
      for (let cell = starts[other] as number, end = starts[other + 1] as number; cell < end; cell++)
        cosine += (values[cell] as number) * (spread[columns[cell] as number] as number);
      return distanceAt(cosine);
    };
  }

  allDistances(): Float32Array {
    const distances = new Float32Array(this.size ** 2);
    for (let point = 0; point < this.size; point++) this.fillEarlier(point, distances);
    return distances;
  }

  /** A point's heaviest terms are its rarer ones, so their short postings hold most of its neighbours. */
  suggestPairs(suggest: (point: number, others: Iterable<number>) => void): void {
    const cosines = new Float32Array(this.size);
    for (let point = 0; point < this.size; point++) {
      const best = new NeighbourGraph(1, SUGGESTIONS);
      for (const other of this.addCosines(point, cosines)) {
        if (other !== point) best.offer(0, other, -(cosines[other] as number));
        cosines[other] = 0;
      }
      suggest(point, best.neighboursOf(0));
    }
  }

  /** The point is paired with those before it. Postings are in the points' order. */
  private fillEarlier(point: number, distances: Float32Array): void {
    const { rows, size } = this;
    const { starts, columns, values } = this.postings;
    const row = distances.subarray(point * size, point * size + point);
    for (let cell = rows.starts[point] as number; cell < (rows.starts[point + 1] as number); cell++) {
      const weight = rows.values[cell] as number;
      for (let at = starts[rows.columns[cell] as number] as number; columns[at] !== point; at++) {
        const other = columns[at] as number;
        row[other] = (row[other] as number) + weight * (values[at] as number);
      }
    }
    for (let other = 0; other < point; other++)
      row[other] = distances[other * size + point] = distanceAt(row[other] as number);
  }

  /** The point's terms add to its cosines, within a budget of postings. The result lists the points that were met. */
  private addCosines(point: number, cosines: Float32Array): number[] {
    const { rows } = this;
    const { starts, columns, values } = this.postings;
    const met: number[] = [];
    let left = POSTINGS_A_POINT;
    for (let cell = rows.starts[point] as number; cell < (rows.starts[point + 1] as number); cell++) {
      const term = rows.columns[cell] as number;
      const weight = rows.values[cell] as number;
      const start = starts[term] as number;
      const end = starts[term + 1] as number;
      if (end - start > left) continue;
      left -= end - start;
      for (let at = start; at < end; at++) {
        const other = columns[at] as number;
        if (cosines[other] === 0) met.push(other);
        cosines[other] = (cosines[other] as number) + weight * (values[at] as number);
      }
    }
    return met;
  }
}
