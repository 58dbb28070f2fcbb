import type { Context } from "../config/context.js";
import { nameHash, readTombstones } from "../vault/tombstones.js";
import { areSameHabit } from "./habit-note.js";
import { readProgress, updateProgress } from "./progress.js";
import { changeSessions } from "./store.js";

const MOST_REMEMBERED = 2000;

/** A habit that is deleted or forgotten leaves no note to show the model, so its key terms are recorded beforehand. */
export function remember(context: Context, habits: { path: string; terms: string[] }[]): void {
  const { learned, named = {} } = readProgress(context);
  const known = new Set(learned.map(String));
  const added = habits.map(({ terms }) => terms).filter((terms) => !known.has(String(terms)));
  const names = habits.map(({ path, terms }) => [nameHash(path), terms] as const);
  if (added.length === 0 && names.every(([name]) => named[name])) return;
  updateProgress(context, {
    learned: [...learned, ...added].slice(-MOST_REMEMBERED),
    named: Object.fromEntries([...Object.entries(named), ...names].slice(-MOST_REMEMBERED)),
  });
}

/** To forget a session is not to drop a rule. The sessions that remain are read again, since they may still show it. */
export function releaseForgotten(context: Context): void {
  const { learned, named = {}, released = [] } = readProgress(context);
  const tombstones = readTombstones(context.vault).filter(
    ({ id, notes }) => !released.includes(id) && notes.some(({ mayReturn }) => mayReturn),
  );
  if (tombstones.length === 0) return;
  const gone = tombstones.flatMap(({ notes }) => notes.map(({ name, mayReturn }) => (mayReturn && named[name]) || []));
  changeSessions(context, (sessions) => sessions.map((session) => ({ ...session, read: 0 })));
  updateProgress(context, {
    learned: learned.filter((terms) => !gone.some((other) => areSameHabit(terms, other))),
    released: [...released, ...tombstones.map(({ id }) => id)],
  });
}
