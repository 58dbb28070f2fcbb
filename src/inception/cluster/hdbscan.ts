import { approximateEdges, type Edge, exactEdges } from "./reachability.js";
import type { Space } from "./space.js";

/** All pairs of this many points take 36 MB, and about as long as the neighbour graph. */
const MOST_EXACT_POINTS = 3000;
/** Identical points would have an infinite density. */
const LEAST_DISTANCE = 1e-6;

export interface ClusterOptions {
  /** The size must be 2 or more. */
  minClusterSize: number;
  /** This many points, including the point itself, make its neighbourhood. */
  minSamples: number;
  /** A larger cluster gives way to the clusters inside it, if it has any. */
  preferredMaxSize?: number;
  /**
   * Points further apart are never joined. Plain HDBSCAN knows only relative density: it finds clusters among unrelated
   * points, and none where all the related ones form a single group.
   */
  reach?: number;
  /** By default, only a small space is clustered exactly. */
  exact?: boolean;
}

/** A group is a single point, or two groups that were joined at a distance. */
type Group = { size: number } & ({ point: number } | { parts: [Group, Group]; distance: number });

/**
 * A candidate is a group, followed down through the distances until it splits into two of a cluster's size, or
 * dissolves.
 */
interface Candidate {
  group: Group;
  /** The candidate parted from its sibling at this density. */
  birth: number;
  stability: number;
  children: Candidate[];
  isChosen: boolean;
}

const densityAt = (distance: number): number => 1 / Math.max(distance, LEAST_DISTANCE);

/** Groups are joined by single linkage. The result holds the groups that no edge joins. */
function joinGroups(size: number, edges: Edge[]): Group[] {
  const groups = new Map(Array.from({ length: size }, (_, point): [number, Group] => [point, { size: 1, point }]));
  const leaders = Int32Array.from(groups.keys());
  const leaderOf = (point: number): number => {
    let at = point;
    while (leaders[at] !== at) at = leaders[at] = leaders[leaders[at] as number] as number;
    return at;
  };
  for (const { from, to, distance } of edges.toSorted((a, b) => a.distance - b.distance)) {
    const [kept, merged] = [leaderOf(from), leaderOf(to)];
    if (kept === merged) continue;
    const parts: [Group, Group] = [groups.get(kept) as Group, groups.get(merged) as Group];
    groups.set(kept, { size: parts[0].size + parts[1].size, parts, distance });
    groups.delete(merged);
    leaders[merged] = kept;
  }
  return [...groups.values()];
}

const candidateOf = (group: Group, birth: number): Candidate => ({
  group,
  birth,
  stability: 0,
  children: [],
  isChosen: false,
});

/** The result is the condensed tree below `roots`, with each candidate before its children. */
function condense(roots: Candidate[], minClusterSize: number): Candidate[] {
  const candidates = [...roots];
  for (const candidate of candidates) {
    for (let group: Group | undefined = candidate.group; group && "parts" in group; ) {
      const density = densityAt(group.distance);
      const large: Group[] = group.parts.filter(({ size }) => size >= minClusterSize);
      const rest = large.length === 1 ? large[0] : undefined;
      candidate.stability += (group.size - (rest?.size ?? 0)) * (density - candidate.birth);
      if (large.length === 2) candidate.children = large.map((part) => candidateOf(part, density));
      group = rest;
    }
    candidates.push(...candidate.children);
  }
  return candidates;
}

/** By excess of mass, a candidate is chosen unless those inside it are more stable together. */
function choose(roots: Candidate[], { minClusterSize, preferredMaxSize = Infinity }: ClusterOptions): void {
  for (const candidate of condense(roots, minClusterSize).reverse()) {
    const { children, group, stability } = candidate;
    const inside = children.reduce((sum, child) => sum + child.stability, 0);
    candidate.isChosen = children.length === 0 || (stability >= inside && group.size <= preferredMaxSize);
    if (!candidate.isChosen) candidate.stability = inside;
  }
}

function pointsOf(whole: Group): number[] {
  const points: number[] = [];
  const groups = [whole];
  for (const group of groups) {
    if ("point" in group) points.push(group.point);
    else groups.push(...group.parts);
  }
  return points.sort((a, b) => a - b);
}

/**
 * This is HDBSCAN (Campello, Moulavi and Sander, 2013). The result holds the points of each cluster, and the others are
 * noise.
 */
export function hdbscan(space: Space, options: ClusterOptions): number[][] {
  const { minClusterSize, minSamples, reach = Infinity, exact = space.size <= MOST_EXACT_POINTS } = options;
  const edges = (exact ? exactEdges : approximateEdges)(space, minSamples).filter(({ distance }) => distance < reach);
  const roots = joinGroups(space.size, edges)
    .filter(({ size }) => size >= minClusterSize)
    .map((group) => candidateOf(group, densityAt(reach)));
  choose(roots, options);

  const clusters: number[][] = [];
  // Without a reach, all points hang together, and that says nothing.
  const isTrivial = ({ group }: Candidate): boolean => reach === Infinity && group.size === space.size;
  for (const candidate of roots) {
    if (candidate.isChosen && !isTrivial(candidate)) clusters.push(pointsOf(candidate.group));
    else roots.push(...candidate.children);
  }
  return clusters;
}
