import type { Database } from "../core/sqlite.js";
import { OnnxGraph } from "./onnx-graph.js";
import type { Runtime, Session } from "./runtime.js";
import { floatsOf, pack, type VectorRow, ZERO } from "./vector-store.js";

const ROWS_A_READ = 1000;
const SPARE_PASSAGES = 2000;

interface Entry {
  path: string;
  stamp: string;
  /** The note's passages are the `count` rows of the table from `first`. The title comes first. */
  first: number;
  count: number;
}

/** These cosines say how near a note is to a query. */
export interface Nearness {
  title: number;
  /** These are the cosines of the nearest passage and of the next. */
  best: number;
  second: number;
  /** These are the cosines of all passages, in the order of `passagesOf`. */
  cosines: Float32Array;
}

/** The runtime multiplies bytes some ten times faster than JavaScript does. */
function dotProductGraph(): Uint8Array {
  const graph = new OnnxGraph();
  const zero = graph.constant("uint8", [], Uint8Array.of(ZERO));
  const product = graph.apply("MatMulInteger", [
    graph.input("rows", "uint8"),
    graph.input("query", "uint8"),
    zero,
    zero,
  ]);
  return graph.toFile(product, "int32");
}

/** A comparison holds one query's cosine with every passage. */
export class Comparison {
  constructor(
    private readonly entries: ReadonlyMap<string, Entry>,
    private readonly cosines: Float32Array,
  ) {}

  /** The result is undefined for a note whose current version has not been embedded. */
  nearness({ path, stamp }: Pick<Entry, "path" | "stamp">): Nearness | undefined {
    const entry = this.entries.get(path);
    if (entry?.stamp !== stamp) return undefined;
    const cosines = this.cosines.subarray(entry.first, entry.first + entry.count);
    const title = cosines[0] ?? 0;
    const [best = title, second = best] = cosines.slice(1).sort().reverse();
    return { title, best, second, cosines };
  }

  /** The result holds the paths of the `count` nearest notes. The nearest comes first. */
  nearest(count: number): string[] {
    let kept: [cosine: number, path: string][] = [];
    let floor = -Infinity;
    const trim = () => kept.sort((a, b) => b[0] - a[0]).slice(0, count);
    for (const entry of this.entries.values()) {
      const cosine = this.bestCosine(entry);
      if (cosine > floor && kept.push([cosine, entry.path]) >= 2 * count) {
        kept = trim();
        floor = kept.at(-1)?.[0] ?? floor;
      }
    }
    return trim().map(([, path]) => path);
  }

  private bestCosine({ first, count }: Entry): number {
    let best = this.cosines[first + count - 1] as number;
    for (let row = first + 1; row < first + count; row++) best = Math.max(best, this.cosines[row] as number);
    return best;
  }
}

/** Ranking needs this much of a vault's vectors. */
export type Vectors = Pick<VectorTable, "compare" | "passages">;

/**
 * The table keeps a store's vectors in memory. It catches up by reading only the notes that were added since it last
 * looked.
 */
export class VectorTable {
  private entries = new Map<string, Entry>();
  private bytes = new Uint8Array();
  private scales = new Float32Array();
  private rows = 0;
  private lastId = 0;
  private session?: Promise<Session>;

  constructor(
    private readonly runtime: Runtime,
    readonly store: Database,
  ) {}

  async compare(vector: Float32Array): Promise<Comparison> {
    const width = vector.length;
    this.catchUp(width);
    const { entries, rows, scales, bytes, runtime } = this;
    const cosines = new Float32Array(rows);
    if (rows === 0) return new Comparison(entries, cosines);
    const query = pack(vector);
    this.session ??= runtime.openSession(dotProductGraph());
    const outputs = await (await this.session).run<Int32Array>({
      rows: new runtime.Tensor("uint8", bytes.subarray(0, rows * width), [rows, width]),
      query: new runtime.Tensor("uint8", query.bytes, [width, 1]),
    });
    const products = Object.values(outputs)[0]?.data as Int32Array;
    for (let row = 0; row < rows; row++)
      cosines[row] = (products[row] as number) * (scales[row] as number) * query.scale;
    return new Comparison(entries, cosines);
  }

  passages(path: string): string[] {
    return JSON.parse(this.store.get<VectorRow>("SELECT passages FROM notes WHERE path = ?", path)?.passages ?? "[]");
  }

  /** The rows of changed and deleted notes stay until the room runs out, and everything is read anew. */
  private catchUp(width: number): void {
    const sql = "SELECT id, path, stamp, scales, vectors FROM notes WHERE id > ? ORDER BY id LIMIT ?";
    type Row = Omit<VectorRow, "passages"> & Pick<Entry, "path" | "stamp"> & { id: number };
    for (let notes = this.store.all<Row>(sql, this.lastId, 1); notes.length > 0; ) {
      for (const { id, path, stamp, vectors, ...row } of notes) {
        const scales = floatsOf(row.scales);
        if (vectors.length !== scales.length * width)
          throw new Error("the vectors are corrupt: they have another width");
        if (this.rows + scales.length > this.scales.length) {
          this.startOver(width);
          break;
        }
        this.bytes.set(vectors, this.rows * width);
        this.scales.set(scales, this.rows);
        this.entries.set(path, { path, stamp, first: this.rows, count: scales.length });
        this.rows += scales.length;
        this.lastId = id;
      }
      notes = this.store.all<Row>(sql, this.lastId, ROWS_A_READ);
    }
  }

  private startOver(width: number): void {
    const stored = this.store.get<{ bytes: number }>("SELECT total(length(scales)) AS bytes FROM notes")?.bytes ?? 0;
    const room = stored / Float32Array.BYTES_PER_ELEMENT + SPARE_PASSAGES;
    this.entries = new Map();
    this.bytes = new Uint8Array(room * width);
    this.scales = new Float32Array(room);
    this.rows = 0;
    this.lastId = 0;
  }
}
