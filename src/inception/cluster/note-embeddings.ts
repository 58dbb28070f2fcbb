import type { Database } from "../../core/sqlite.js";
import { floatsOf, type VectorRow, ZERO } from "../../semantic/vector-store.js";
import { DenseSpace } from "./dense-space.js";

/** Each note is the mean of its passages, in the order of `paths`. One that is not embedded is near to nothing. */
export function embeddingSpace(store: Database, paths: string[]): DenseSpace {
  const bytesAVector = `SELECT length(vectors) * ${Float32Array.BYTES_PER_ELEMENT} / length(scales) AS width FROM notes`;
  const width = store.get<{ width: number }>(bytesAVector)?.width ?? 1;
  const values = new Float32Array(paths.length * width);
  for (const [point, path] of paths.entries()) {
    const row = store.get<Omit<VectorRow, "passages">>("SELECT scales, vectors FROM notes WHERE path = ?", path);
    if (!row) continue;
    const { vectors } = row;
    const sum = values.subarray(point * width, (point + 1) * width);
    for (const [passage, scale] of floatsOf(row.scales).entries()) {
      for (let at = 0; at < width; at++)
        sum[at] = (sum[at] as number) + ((vectors[passage * width + at] as number) - ZERO) * scale;
    }
  }
  return new DenseSpace(values, width);
}
