import type { Context } from "../config/context.js";
import { fingerprint } from "../core/fingerprint.js";
import type { Database } from "../core/sqlite.js";
import { readForIndex } from "../search/read-for-index.js";
import type { Backlog } from "./backlog.js";
import type { Embedder } from "./embedder.js";
import { passagesOf } from "./passages.js";
import { type PackedVector, pack, toRow, type VectorRow, vectorsByPassage } from "./vector-store.js";

export interface EmbedOptions {
  /** This is called only when a passage has no vector yet. */
  openEmbedder(): Promise<Embedder | undefined>;
  onProgress?(done: number, total: number): void;
  /** This is asked before each note. */
  shouldStop?(): boolean;
}

/** Each note of the backlog is stored as it is done, so an interrupted run loses only one note's work. */
export async function embedNotes(
  { vault }: Context,
  store: Database,
  { missing, removed }: Backlog,
  options: EmbedOptions,
): Promise<void> {
  let embedder: Embedder | undefined;
  for (const [done, [path, stamp]] of missing.entries()) {
    if (options.shouldStop?.()) break;
    const passages = passagesOf(readForIndex(vault, path));
    const digest = fingerprint(JSON.stringify(passages));
    // An edited note keeps most of its passages, and a renamed one all of them.
    const earlier = ["path", "digest"].flatMap((column) =>
      store.all<VectorRow>(`SELECT * FROM notes WHERE ${column} = ? LIMIT 1`, column === "path" ? path : digest),
    );
    const known = new Map(earlier.flatMap(vectorsByPassage));
    const unknown = passages.filter((text) => !known.has(text));
    if (unknown.length > 0) {
      embedder ??= await options.openEmbedder();
      if (!embedder) break;
      for (const [at, vector] of (await embedder.embed(unknown)).entries())
        known.set(unknown[at] as string, pack(vector));
    }
    const row = toRow(
      passages,
      passages.map((text) => known.get(text) as PackedVector),
    );
    store.run(
      "INSERT OR REPLACE INTO notes (path, stamp, digest, scales, vectors, passages) VALUES (?, ?, ?, ?, ?, ?)",
      ...[path, stamp, digest, row.scales, row.vectors, row.passages],
    );
    options.onProgress?.(done + 1, missing.length);
  }
  if (removed.length === 0) return;
  store.run("DELETE FROM notes WHERE path IN (SELECT value FROM json_each(?))", JSON.stringify(removed));
}
