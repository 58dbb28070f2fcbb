import { approximateNeighbours, NeighbourGraph } from "./neighbour-graph.js";
import type { Space } from "./space.js";

/*
 * A point's core distance is that to its `minSamples`th nearest point, itself included. Two points are as far apart, in
 * mutual reachability, as the greatest of their distance and their two core distances.
 */

export const LEAST_DEGREE = 16;

export interface Edge {
  from: number;
  to: number;
  distance: number;
}

function coreDistances({ size, degree, distances }: NeighbourGraph, minSamples: number): Float32Array {
  const coreOf = (_: unknown, point: number): number => distances[point * degree + minSamples - 2] as number;
  return minSamples < 2 ? new Float32Array(size) : Float32Array.from({ length: size }, coreOf);
}

/** Prim's method gives the minimum spanning tree over all pairs. */
export function exactEdges(space: Space, minSamples: number): Edge[] {
  const { size } = space;
  const distances = space.allDistances();
  const nearest = new NeighbourGraph(size, Math.max(1, minSamples - 1));
  for (let point = 0; point < size; point++) {
    for (let other = 0; other < size; other++)
      if (other !== point) nearest.offer(point, other, distances[point * size + other] as number);
  }
  const core = coreDistances(nearest, minSamples);

  const edges: Edge[] = [];
  const inTree = new Uint8Array(size);
  const gap = new Float32Array(size).fill(Infinity);
  const across = new Int32Array(size);
  for (let latest = 0; edges.length < size - 1; ) {
    inTree[latest] = 1;
    let next = -1;
    for (let other = 0; other < size; other++) {
      if (inTree[other]) continue;
      const reach = Math.max(distances[latest * size + other] as number, core[latest] as number, core[other] as number);
      if (reach < (gap[other] as number)) {
        gap[other] = reach;
        across[other] = latest;
      }
      if (next < 0 || (gap[other] as number) < (gap[next] as number)) next = other;
    }
    edges.push({ from: across[next] as number, to: next, distance: gap[next] as number });
    latest = next;
  }
  return edges;
}

/**
 * Edges lead only to each point's nearest neighbours. They include nearly all the short edges of the minimum spanning
 * tree.
 */
export function approximateEdges(space: Space, minSamples: number): Edge[] {
  const graph = approximateNeighbours(space, Math.max(LEAST_DEGREE, 2 * minSamples));
  const core = coreDistances(graph, minSamples);
  const edges: Edge[] = [];
  for (let from = 0; from < space.size; from++) {
    for (const [rank, to] of graph.neighboursOf(from).entries()) {
      if (to < from && graph.neighboursOf(to).includes(from)) continue;
      const direct = graph.distances[from * graph.degree + rank] as number;
      edges.push({ from, to, distance: Math.max(direct, core[from] as number, core[to] as number) });
    }
  }
  return edges;
}
