import { type Space, seededRandom } from "./space.js";

const MOST_ROUNDS = 8;
/** A round that changes less than this share of the graph is the last. */
const SETTLED = 0.01;
const NOBODY = -1;

/** The graph holds each point's nearest neighbours found so far, nearest first. */
export class NeighbourGraph {
  readonly points: Int32Array;
  readonly distances: Float32Array;
  /** The flag is 1 for a neighbour whose own neighbours have not been looked at yet. */
  readonly isNew: Uint8Array;

  constructor(
    readonly size: number,
    readonly degree: number,
  ) {
    this.points = new Int32Array(size * degree).fill(NOBODY);
    this.distances = new Float32Array(size * degree).fill(Infinity);
    this.isNew = new Uint8Array(size * degree);
  }

  neighboursOf(point: number): Int32Array {
    const places = this.points.subarray(point * this.degree, (point + 1) * this.degree);
    return places.includes(NOBODY) ? places.subarray(0, places.indexOf(NOBODY)) : places;
  }

  /** `other` is kept if it is among the nearest, and the result says whether it was. */
  offer(point: number, other: number, distance: number): boolean {
    const { points, distances, isNew } = this;
    const first = point * this.degree;
    const rounded = Math.fround(distance);
    let at = first + this.degree - 1;
    if (rounded >= (distances[at] as number)) return false;
    for (let place = first; place <= at; place++) if (points[place] === other) return false;
    for (; at > first && (distances[at - 1] as number) > rounded; at--) {
      points[at] = points[at - 1] as number;
      distances[at] = distances[at - 1] as number;
      isNew[at] = isNew[at - 1] as number;
    }
    points[at] = other;
    distances[at] = rounded;
    isNew[at] = 1;
    return true;
  }
}

/** A point links to its neighbours, and to as many of those whose neighbour it is. Each link is `2 * point + isNew`. */
function takeLinks({ size, degree, points, isNew }: NeighbourGraph): number[][] {
  const links = Array.from({ length: size }, (): number[] => []);
  for (const [at, other] of points.entries())
    if (other !== NOBODY) links[Math.floor(at / degree)]?.push(2 * other + (isNew[at] as number));
  for (let rank = 0; rank < degree; rank++) {
    for (let point = 0; point < size; point++) {
      const at = point * degree + rank;
      const back = links[points[at] as number];
      if (back && back.length < 2 * degree) back.push(2 * point + (isNew[at] as number));
    }
  }
  isNew.fill(0);
  return links;
}

/** NN-descent improves the space's own suggestions, since a neighbour's neighbour is likely to be a neighbour. */
export function approximateNeighbours(space: Space, degree: number): NeighbourGraph {
  const { size } = space;
  const graph = new NeighbourGraph(size, degree);
  let changes = 0;
  const compare = (point: number, others: Iterable<number>): void => {
    const distanceTo = space.measureFrom(point);
    for (const other of others) {
      if (other === point) continue;
      const distance = distanceTo(other);
      changes += Number(graph.offer(point, other, distance)) + Number(graph.offer(other, point, distance));
    }
  };

  space.suggestPairs(compare);
  const random = seededRandom();
  for (let point = 0; point < size; point++) {
    const missing = degree - graph.neighboursOf(point).length;
    compare(
      point,
      Array.from({ length: 2 * missing }, () => random(size)),
    );
  }

  const lastMetBy = new Int32Array(size);
  for (let round = 0; round < MOST_ROUNDS && changes > SETTLED * size * degree; round++) {
    changes = 0;
    lastMetBy.fill(NOBODY);
    const links = takeLinks(graph);
    for (const [point, own] of links.entries()) {
      const others: number[] = [];
      for (const link of own) lastMetBy[link >> 1] = point;
      for (const link of own) {
        for (const onward of links[link >> 1] as number[]) {
          const other = onward >> 1;
          // The other end looks at a pair that is passed over here.
          if (other < point || ((link | onward) & 1) === 0 || lastMetBy[other] === point) continue;
          lastMetBy[other] = point;
          others.push(other);
        }
      }
      compare(point, others);
    }
  }
  return graph;
}
