import type { Database } from "../core/sqlite.js";

type Stamped = [path: string, stamp: string];

/** The backlog says how the vectors lag behind the index. */
export interface Backlog {
  /** The newest notes come first, since they are the likeliest to be asked for. */
  missing: Stamped[];
  removed: string[];
}

function stampsIn(database: Database, order: string): Stamped[] {
  const sql = `SELECT json_group_array(json_array(path, stamp)) AS pairs FROM (SELECT path, stamp FROM notes ORDER BY ${order})`;
  return JSON.parse(database.get<{ pairs: string }>(sql)?.pairs ?? "[]");
}

/** Finding the backlog reads no note and loads no model. */
export function findBacklog(index: Database, store: Database): Backlog {
  const embedded = new Map(stampsIn(store, "path"));
  const missing = stampsIn(index, "modified DESC").filter(([path, stamp]) => {
    const isCurrent = embedded.get(path) === stamp;
    embedded.delete(path);
    return !isCurrent;
  });
  return { missing, removed: [...embedded.keys()] };
}

export const isEmpty = ({ missing, removed }: Backlog): boolean => missing.length + removed.length === 0;
