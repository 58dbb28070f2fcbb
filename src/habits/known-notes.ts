import { join } from "node:path";
import type { Context } from "../config/context.js";
import { outsideExcluded } from "../notes/excluded-work.js";
import { readRouteMark } from "../queue/route-marks.js";
import { openForReading } from "../search/index-file.js";
import type { NoteIndex } from "../search/note-index.js";
import { withholding } from "../search/withheld.js";
import { listNotePaths, TRASH } from "../vault/paths.js";
import { type Reading, routeKeys } from "./due.js";
import { HABIT_SOURCE, type KnownNote, readKnownNotes } from "./habit-note.js";

const MOST = { rules: 60, nearest: 20, decisions: 20, putAway: 200 };

function pathsWhere(context: Context, condition: string, ...values: (string | number)[]): string[] {
  const index = openForReading(context);
  try {
    return (
      index?.all<{ path: string }>(`SELECT path FROM notes WHERE ${condition}`, ...values).map(({ path }) => path) ?? []
    );
  } finally {
    index?.close();
  }
}

/** These are the notes that were learned as habits, in every project, on any machine. The trash is left out. */
export const habitNotes = (context: Context): KnownNote[] =>
  readKnownNotes(context.vault, pathsWhere(context, "source = ? AND role != 'withheld' ORDER BY path", HABIT_SOURCE));

/** Only what Memento wrote is taken from the trash and the archive, since the index cannot say what else is withheld there. */
function droppedRules(context: Context, project: string): KnownNote[] {
  const { vault } = context;
  const putAway = pathsWhere(
    context,
    `(role IN ('archived', 'retired') OR (role = 'note' AND successor IS NOT NULL)) AND coalesce(project, ?) = ?
     ORDER BY modified DESC LIMIT ?`,
    ...[project, project, MOST.putAway],
  );
  const trashed = listNotePaths(join(vault, TRASH)).map((path) => `${TRASH}/${path}`);
  return readKnownNotes(vault, [...putAway, ...trashed]).filter(
    ({ isHabit, triggers, sessionId }) => isHabit || (triggers.always && sessionId),
  );
}

/** These notes may have one of the reading's habits already, or had it until the person dropped it. */
export function notesForReading(context: Context, index: NoteIndex, { latest, repeated }: Reading): KnownNote[] {
  const project = latest.project.name.toLowerCase();
  const current = "role = 'note' AND successor IS NULL";
  const rules = pathsWhere(
    context,
    `${current} AND id IN (SELECT note FROM triggers WHERE project IN (?, '') AND kind = 'always') ORDER BY created DESC LIMIT ?`,
    ...[project, MOST.rules],
  );
  const decisions = pathsWhere(
    context,
    `${current} AND project = ? AND type IN ('decision', 'pattern') ORDER BY created DESC LIMIT ?`,
    ...[project, MOST.decisions],
  );
  const nearest = index.nearest(repeated.join("\n"), { project, limit: MOST.nearest });
  const live = readKnownNotes(context.vault, [...rules, ...nearest, ...decisions]);

  const keyOf = routeKeys(context);
  const isOfProject = (note: KnownNote): boolean => (note.project?.toLowerCase() ?? project) === project;
  // Another project's habit was drawn from that project's sessions, and goes only by their route.
  const tookRoute = ({ sessionId = "" }: KnownNote): boolean => {
    const route = readRouteMark(context.folders, sessionId)?.route;
    return route !== undefined && keyOf(route) === keyOf(latest.route);
  };
  const learned = [...habitNotes(context), ...droppedRules(context, project)].filter(
    (note) => isOfProject(note) || (note.source === HABIT_SOURCE && tookRoute(note)),
  );
  const whyWithheld = withholding(context);
  const notes = outsideExcluded(context, [...learned, ...live]).filter(
    ({ path }) => !whyWithheld(path.replace(`${TRASH}/`, "")),
  );
  return [...new Map(notes.map((note) => [note.path, note])).values()];
}
