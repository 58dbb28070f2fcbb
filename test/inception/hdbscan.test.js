import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DenseSpace } from "../../src/inception/cluster/dense-space.js";
import { hdbscan } from "../../src/inception/cluster/hdbscan.js";
import { approximateNeighbours } from "../../src/inception/cluster/neighbour-graph.js";
import { distanceAt, seededRandom } from "../../src/inception/cluster/space.js";
import { SparseSpace } from "../../src/inception/cluster/sparse-space.js";
import { neighbourRecall, pairAgreement } from "../support/clusters.js";

const { cases } = JSON.parse(readFileSync(new URL("../fixtures/hdbscan/cases.json", import.meta.url), "utf8"));
const numbersIn = (text) => text.split(" ").map(Number);
const dense = (points) => new DenseSpace(Float32Array.from(points.flat()), points[0]?.length ?? 1);

function sparse(points) {
  const cells = points.map((point) =>
    point.flatMap((value, column) => (value ? [[column, value / Math.hypot(...point)]] : [])),
  );
  const starts = [0];
  for (const row of cells) starts.push(starts.at(-1) + row.length);
  const part = (index) => cells.flat().map((cell) => cell[index]);
  return new SparseSpace(
    { starts: Int32Array.from(starts), columns: Int32Array.from(part(0)), values: Float32Array.from(part(1)) },
    points[0].length,
  );
}

const inOrder = (clusters) => clusters.toSorted((a, b) => a[0] - b[0]);

function clustersOf(labels) {
  const clusters = [];
  for (const [point, label] of numbersIn(labels).entries())
    if (label >= 0) clusters[label] = [...(clusters[label] ?? []), point];
  return inOrder(clusters);
}

describe.each(cases)("scikit-learn's labels on $name", ({ name, points: written, runs }) => {
  const points = written.split(",").map(numbersIn);
  const spaces = name.startsWith("sparse") ? [dense(points), sparse(points)] : [dense(points)];

  test.each(runs)(
    "clusters of $minClusterSize, $minSamples samples",
    ({ labels, labelsWithTiesInOrder, ...options }) => {
      for (const space of spaces) {
        const found = inOrder(hdbscan(space, options));
        expect(found).toEqual(clustersOf(labelsWithTiesInOrder));
        if (options.minSamples > 2) expect(pairAgreement(found, clustersOf(labels))).toBeGreaterThan(0.85);
        else expect(found).toEqual(clustersOf(labels));
      }
    },
  );
});

/** Counts of terms, most of them from the point's own topic. */
function topicalPoints(count, topics) {
  const random = seededRandom();
  return Array.from({ length: count }, () => {
    const [point, topic] = [Array(4 * topics).fill(0), random(topics)];
    for (let term = 0; term < 8; term++)
      point[term < 5 ? 4 * topic + random(4) : random(point.length)] += 1 + random(99);
    return point;
  });
}

test.each([dense, sparse])(
  "the approximate graph finds nearly all neighbours, and the same clusters: %o",
  (spaceOf) => {
    const space = spaceOf(topicalPoints(1200, 30));
    const [exact, approximate] = [true, false].map((exact) =>
      hdbscan(space, { minClusterSize: 3, minSamples: 2, exact }),
    );

    expect(neighbourRecall(space, approximateNeighbours(space, 16))).toBeGreaterThan(0.97);
    expect(exact.length).toBeGreaterThan(20);
    expect(pairAgreement(exact, approximate)).toBeGreaterThan(0.97);
  },
);

test("within a reach, one group among unrelated points is a cluster, and unrelated points make none", () => {
  const axis = (at, lean = 0) =>
    Array.from({ length: 10 }, (_, column) => (column === at ? 1 : column === 0 ? lean : 0));
  const unrelated = [4, 5, 6, 7, 8, 9].map((at) => axis(at, at / 100));
  const options = { minClusterSize: 3, minSamples: 2, reach: distanceAt(0.3) };

  expect(hdbscan(dense([axis(1, 1), axis(2, 1.1), axis(3, 1.2), ...unrelated]), options)).toEqual([[0, 1, 2]]);
  expect(hdbscan(dense(unrelated), options)).toEqual([]);
});

test("a cluster over the preferred size gives way to its parts, and stays if it has none", () => {
  const line = (steps) => dense(steps.map((step) => [Math.cos(step / 100), Math.sin(step / 100)]));
  const options = { minClusterSize: 3, minSamples: 2, reach: 1 };
  const twoParts = line([0, 1, 2, 3.2, 4.2, 5.2]);

  expect(hdbscan(twoParts, options)).toHaveLength(1);
  expect(hdbscan(twoParts, { ...options, preferredMaxSize: 4 })).toHaveLength(2);
  expect(hdbscan(line([0, 1, 3, 6, 10, 15]), { ...options, preferredMaxSize: 4 })).toEqual([[0, 1, 2, 3, 4, 5]]);
});

test("any points, copies and zeros among them, give separate clusters of the least size or more", () => {
  const points = fc.array(fc.array(fc.nat(3), { minLength: 3, maxLength: 3 }), { maxLength: 60 });
  const options = fc.record({
    minClusterSize: fc.integer({ min: 2, max: 6 }),
    minSamples: fc.integer({ min: 1, max: 6 }),
    reach: fc.constantFrom(0.5, Infinity),
    exact: fc.boolean(),
  });
  fc.assert(
    fc.property(points, options, (rows, chosen) => {
      const clusters = hdbscan(dense(rows), chosen);
      expect(clusters.filter(({ length }) => length < chosen.minClusterSize)).toEqual([]);
      expect(new Set(clusters.flat()).size).toBe(clusters.flat().length);
    }),
  );
});
