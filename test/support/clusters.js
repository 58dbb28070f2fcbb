const pairsIn = (clusters) => clusters.reduce((sum, { length }) => sum + (length * (length - 1)) / 2, 0);

/** Of the pairs of points that either clustering puts together, the share that both do, as an F1 score. */
export function pairAgreement(first, second) {
  const labels = new Map(second.flatMap((cluster, label) => cluster.map((point) => [point, label])));
  const common = first.flatMap((cluster) => {
    const parts = new Map();
    for (const point of cluster.filter((one) => labels.has(one)))
      parts.set(labels.get(point), [...(parts.get(labels.get(point)) ?? []), point]);
    return [...parts.values()];
  });
  return (2 * pairsIn(common)) / (pairsIn(first) + pairsIn(second));
}

/** The share of the graph's neighbours that are truly among the nearest, for every `step`th point. */
export function neighbourRecall(space, graph, step = 1) {
  let [found, wanted] = [0, 0];
  for (let point = 0; point < space.size; point += step) {
    const distanceTo = space.measureFrom(point);
    const all = Float64Array.from({ length: space.size }, (_, other) =>
      other === point ? Infinity : distanceTo(other),
    );
    const furthest = all.toSorted()[graph.degree - 1];
    found += graph.neighboursOf(point).filter((other) => all[other] <= furthest).length;
    wanted += graph.degree;
  }
  return found / wanted;
}
