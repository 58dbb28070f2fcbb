import { NOTES_A_CALL } from "../agents/triggers/request.js";
import type { Context } from "../config/context.js";
import { memoize } from "../core/memoize.js";
import { callOn } from "../llm/follow-route.js";
import { type Route, readRouteMark } from "../queue/route-marks.js";
import type { Waiting } from "./waiting-notes.js";

export interface Batch {
  project: string | null;
  /** Notes whose session left no route on this machine take the worker's own. */
  route?: Route;
  notes: Waiting[];
}

/** The notes of one call share their project, and the login and provider of their sessions. */
export function inBatches(context: Context, waiting: Waiting[]): Batch[] {
  const routeOf = memoize((session: string) => readRouteMark(context.folders, session)?.route);
  const batches: Batch[] = [];
  const open = new Map<string, Batch>();
  for (const note of waiting) {
    const route = note.session ? routeOf(note.session) : undefined;
    const key = JSON.stringify([note.project, route && callOn(context, route)]);
    const batch = open.get(key);
    if (batch && batch.notes.length < NOTES_A_CALL) batch.notes.push(note);
    else {
      const next = { project: note.project, route, notes: [note] };
      open.set(key, next);
      batches.push(next);
    }
  }
  return batches;
}
