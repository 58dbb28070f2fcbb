import type { Context } from "../config/context.js";
import { recallableIn } from "../search/candidates.js";
import { openForReading } from "../search/index-file.js";
import { nearestNotes } from "./candidates.js";
import { cosine, openEmbedder } from "./embedder.js";
import { embedFew } from "./keep-embedded.js";
import { isSemanticOn } from "./locations.js";
import { withTable } from "./open-tables.js";
import { queryText } from "./query-text.js";

/** Below this cosine a note is on another subject. */
const RELATED = 0.3;

/** Capture needs this much of semantic search. */
export interface Neighbours {
  /**
   * The result holds the paths of the current notes of `project` that are nearest to any of `texts`. The nearest comes
   * first.
   */
  nearest(texts: string[], options: { project: string; limit: number }): Promise<string[]>;
  /** The result holds the cosine of `text` with each of `others`. */
  cosines(text: string, others: string[]): Promise<number[]>;
}

const embedGists = async (context: Context, texts: string[]): Promise<Float32Array[]> =>
  (await (await openEmbedder(context))?.embed(texts.map(queryText))) ?? [];

async function nearest(context: Context, texts: string[], project: string, limit: number): Promise<string[]> {
  const index = openForReading(context);
  try {
    const { where, values } = recallableIn(project.toLowerCase());
    const filter = { where: `${where} AND successor IS NULL`, values };
    if (!index?.get(`SELECT 1 FROM notes WHERE ${filter.where}`, ...values)) return [];
    await embedFew(context, index);
    const found: { path: string; near: number }[] = [];
    for (const vector of await embedGists(context, texts)) {
      const comparison = await withTable(context, (table) => table.compare(vector));
      for (const note of nearestNotes(index, comparison, filter, limit)) {
        found.push({ path: note.path, near: comparison.nearness(note)?.best ?? 0 });
      }
    }
    const related = found.filter(({ near }) => near >= RELATED).sort((a, b) => b.near - a.near);
    return [...new Set(related.map(({ path }) => path))].slice(0, limit);
  } finally {
    index?.close();
  }
}

async function cosines(context: Context, text: string, others: string[]): Promise<number[]> {
  if (others.length === 0) return [];
  const [own, ...vectors] = await embedGists(context, [text, ...others]);
  return vectors.map((vector) => (own ? cosine(own, vector) : 0));
}

/**
 * The result is undefined when semantic search is off. A capture must not fail over it, so a failure is reported and
 * finds nothing.
 */
export function openNeighbours(context: Context, onFailure: (error: unknown) => void): Neighbours | undefined {
  if (!isSemanticOn(context)) return undefined;
  const nothing = (error: unknown): never[] => {
    onFailure(error);
    return [];
  };
  return {
    nearest: (texts, { project, limit }) => nearest(context, texts, project, limit).catch(nothing),
    cosines: (text, others) => cosines(context, text, others).catch(nothing),
  };
}
