import { distanceAt, type Space, seededRandom } from "./space.js";

const TREES = 8;
const LEAF_POINTS = 40;

/** Four sums run at once, since a single one would wait for each addition before the next. */
function dot(values: Float32Array, first: number, second: number, width: number): number {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  let at = 0;
  for (; at + 4 <= width; at += 4) {
    a += (values[first + at] as number) * (values[second + at] as number);
    b += (values[first + at + 1] as number) * (values[second + at + 1] as number);
    c += (values[first + at + 2] as number) * (values[second + at + 2] as number);
    d += (values[first + at + 3] as number) * (values[second + at + 3] as number);
  }
  for (; at < width; at++) a += (values[first + at] as number) * (values[second + at] as number);
  return a + b + c + d;
}

/** Each point's embedding is a row of `width` numbers. The rows are scaled to unit length in place. */
export class DenseSpace implements Space {
  readonly size: number;

  constructor(
    private readonly values: Float32Array,
    private readonly width: number,
  ) {
    this.size = width && values.length / width;
    for (let start = 0; start < values.length; start += width) {
      const length = Math.sqrt(dot(values, start, start, width)) || 1;
      for (let at = start; at < start + width; at++) values[at] = (values[at] as number) / length;
    }
  }

  measureFrom(point: number): (other: number) => number {
    return (other) => distanceAt(this.cosine(point, other));
  }

  allDistances(): Float32Array {
    const { size } = this;
    const distances = new Float32Array(size * size);
    const cosines = new Float64Array(8);
    for (let row = 0; row < size; row += 2) {
      for (let column = row - (row % 4); column < size; column += 4) {
        this.blockOfCosines(row, column, cosines);
        for (let cell = 0; cell < 8; cell++) {
          const a = row + (cell >> 2);
          const b = column + (cell & 3);
          if (a < b && b < size)
            distances[a * size + b] = distances[b * size + a] = distanceAt(cosines[cell] as number);
        }
      }
    }
    return distances;
  }

  /**
   * Random projection trees suggest the pairs, since points that many random cuts leave together are likely to be near.
   */
  suggestPairs(suggest: (point: number, others: Iterable<number>) => void): void {
    const random = seededRandom();
    const leaning = new Float32Array(this.size);
    const divide = (points: number[]): void => {
      if (points.length <= LEAF_POINTS) {
        for (const [at, point] of points.entries()) suggest(point, points.slice(at + 1));
        return;
      }
      const [left, right] = [points[random(points.length)] as number, points[random(points.length)] as number];
      for (const point of points) leaning[point] = this.cosine(point, left) - this.cosine(point, right);
      points.sort((a, b) => (leaning[a] as number) - (leaning[b] as number));
      divide(points.slice(0, points.length >> 1));
      divide(points.slice(points.length >> 1));
    };
    for (let tree = 0; tree < TREES; tree++) divide(Array.from({ length: this.size }, (_, point) => point));
  }

  private cosine(a: number, b: number): number {
    return dot(this.values, a * this.width, b * this.width, this.width);
  }

  /**
   * Two rows meet four columns at once. Reading a number costs more than multiplying it, so each is used several times.
   */
  private blockOfCosines(row: number, column: number, cosines: Float64Array): void {
    const { values, width } = this;
    const last = values.length - width;
    const row0 = row * width;
    const row1 = Math.min(row0 + width, last);
    const column0 = column * width;
    const column1 = Math.min(column0 + width, last);
    const column2 = Math.min(column1 + width, last);
    const column3 = Math.min(column2 + width, last);
    let sum00 = 0;
    let sum01 = 0;
    let sum02 = 0;
    let sum03 = 0;
    let sum10 = 0;
    let sum11 = 0;
    let sum12 = 0;
    let sum13 = 0;
    for (let at = 0; at < width; at++) {
      const upper = values[row0 + at] as number;
      const lower = values[row1 + at] as number;
      const first = values[column0 + at] as number;
      const second = values[column1 + at] as number;
      const third = values[column2 + at] as number;
      const fourth = values[column3 + at] as number;
      sum00 += upper * first;
      sum01 += upper * second;
      sum02 += upper * third;
      sum03 += upper * fourth;
      sum10 += lower * first;
      sum11 += lower * second;
      sum12 += lower * third;
      sum13 += lower * fourth;
    }
    cosines.set([sum00, sum01, sum02, sum03, sum10, sum11, sum12, sum13]);
  }
}
