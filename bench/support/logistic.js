const RIDGE = 0.1;

export const logOdds = (weights, signs) =>
  Object.keys(weights).reduce((sum, name) => sum + weights[name] * signs[name], 0);

/** Gauss-Jordan elimination on rows that end in their right-hand side. */
function solve(matrix) {
  for (const [at, pivot] of matrix.entries()) {
    for (const row of matrix.filter((other) => other !== pivot)) {
      const factor = row[at] / pivot[at];
      for (const column of row.keys()) row[column] -= factor * pivot[column];
    }
  }
  return matrix.map((row, at) => row.at(-1) / row[at]);
}

/** Logistic regression by Newton's method. A row's `offset` is log odds that it has already. */
export function fit(rows) {
  const names = Object.keys(rows[0].signs);
  const weights = Object.fromEntries(names.map((name) => [name, 0]));
  for (let step = 0; step < 12; step++) {
    const ridge = (name) => (name === "bias" ? 0 : RIDGE);
    const system = names.map((a) => [...names.map((b) => (a === b ? ridge(a) : 0)), ridge(a) * weights[a]]);
    for (const { signs, isRight, weight, offset = 0 } of rows) {
      const chance = 1 / (1 + Math.exp(-offset - logOdds(weights, signs)));
      for (const [i, a] of names.entries()) {
        for (const [j, b] of names.entries()) system[i][j] += weight * chance * (1 - chance) * signs[a] * signs[b];
        system[i][names.length] += weight * (chance - Number(isRight)) * signs[a];
      }
    }
    for (const [at, change] of solve(system).entries()) weights[names[at]] -= change;
  }
  return weights;
}
