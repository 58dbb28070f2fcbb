import type { Context } from "../config/context.js";
import { statOf } from "../core/files.js";
import type { Database } from "../core/sqlite.js";
import { readSummary } from "../search/index-file.js";
import { isSemanticOn } from "../semantic/locations.js";
import { openStore, storePath } from "../semantic/vector-store.js";
import type { Copy } from "./copies.js";
import { modelKey } from "./vector-tables.js";

/**
 * The revision names the state of the vectors of `context.vault`, without reading them. It is undefined when semantic
 * search is off.
 */
export function vectorsRevision(context: Context): string | undefined {
  if (!isSemanticOn(context)) return undefined;
  const store = openStore(context);
  try {
    const last = store.get<{ seq: number }>("SELECT seq FROM sqlite_sequence")?.seq ?? 0;
    return `${modelKey(context)}:${statOf(storePath(context))?.ino}:${last}`;
  } finally {
    store.close();
  }
}

export const hasNotesOf = (copy: Copy | undefined, index: Database): copy is Copy =>
  copy?.revision === readSummary(index).revision;

export function hasVectorsOf(copy: Copy, context: Context): boolean {
  const revision = vectorsRevision(context);
  return revision === undefined || copy.vectorsRevision === revision;
}
