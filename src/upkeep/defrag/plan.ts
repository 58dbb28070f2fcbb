import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../../config/context.js";
import { MementoError } from "../../core/errors.js";
import { redact } from "../../core/redact/redact.js";
import type { Database } from "../../core/sqlite.js";
import { oneLine } from "../../core/text.js";
import { chooseNote, indexedNames, inVaultTerms, notesCalled } from "../../notes/names.js";
import { readClock } from "../../queue/clock.js";
import { withFreshIndex } from "../../search/fresh-index.js";
import { linkName } from "../../search/link-graph.js";
import { isConflictCopy } from "../../search/note-role.js";
import { restoredOn } from "../../vault/archive-mark.js";
import { lastConfirmed } from "../../vault/confirmation.js";
import { type Note, parseNote, readNoteText } from "../../vault/note.js";
import { ARCHIVE, idOf, stemOf } from "../../vault/paths.js";
import { type Facts, protectionOf, type Rule, ruleFor } from "./rules.js";

export interface Candidate {
  id: string;
  path: string;
  title: string;
  rule: Rule;
  reason: string;
}

export interface DefragPlan {
  candidates: Candidate[];
  /** A rule would archive these notes. `protection` says why each one stays. */
  protected: (Candidate & { protection: string })[];
}

interface Row {
  id: number;
  path: string;
  shownPath: string;
  title: string;
  project: string | null;
  created: number;
  modified: number;
  successor: number | null;
  doubt: string | null;
}

type Successor = Pick<Row, "path" | "project" | "created">;

/** The query finds the notes that a rule might apply to. One with a broken date or frontmatter cannot be judged. */
const SUSPECTS = `SELECT id, path, coalesce(redacted_path, path) AS shownPath, title, project, created, modified,
    successor, doubt FROM notes WHERE role = 'note' AND problem IS NULL AND substr(path, 1, length(?1)) != ?1
    AND (certainty <= 2 OR lower(type) = 'bugfix' OR doubt IS NOT NULL OR successor IS NOT NULL) ORDER BY path`;

/** The project indexes and daily logs link to every note, so they say nothing of its worth. */
function linkingNotes(database: Database, id: number): number {
  const sources = database.all<{ path: string }>(
    `SELECT DISTINCT path FROM links JOIN notes ON id = source_note WHERE target = ?1 AND id != ?1 AND role != 'structure'`,
    id,
  );
  return sources.filter(({ path }) => !isConflictCopy(path)).length;
}

function supersession(database: Database, row: Row, note: Note): Facts["superseded"] {
  const columns = "coalesce(redacted_path, path) AS path, project, created";
  const successor = database.get<Successor>(`SELECT ${columns} FROM notes WHERE id = ?`, row.successor);
  // What one project has moved on from still holds in the others.
  if (!successor || (successor.project !== null && successor.project !== row.project)) return undefined;
  // Notes from before `superseded-on` go by the date of their successor.
  return { by: stemOf(successor.path), since: note.supersededOn ?? Math.max(successor.created, row.created) };
}

function factsOf(database: Database, row: Row, text: string, recalled: number | undefined): Facts {
  const note = parseNote(row.path, text);
  return {
    type: note.type,
    certainty: note.certainty,
    created: row.created,
    superseded: supersession(database, row, note),
    // A doubt typed by hand has no date, but is at least as old as the last edit.
    doubtful: row.doubt ? { why: row.doubt, since: note.doubtfulSince ?? row.modified } : undefined,
    linkedFrom: linkingNotes(database, row.id),
    recalled,
    confirmed: lastConfirmed(text),
    reviewed: note.reviewed,
    restored: restoredOn(text),
  };
}

function narrowed(plan: DefragPlan, paths: string[]): DefragPlan {
  for (const path of paths) {
    if (plan.candidates.some((note) => note.path === path)) continue;
    const name = oneLine(redact(idOf(path)));
    if (path.startsWith(ARCHIVE))
      throw new MementoError("bad-input", `${name} is archived already`, "`memento restore` brings it back.");
    const kept = plan.protected.find((note) => note.path === path);
    throw new MementoError(
      "bad-input",
      `${name} ${kept ? `is protected (${kept.protection})` : "is not due"}, so nothing was archived`,
      "Leave it out, or move it yourself with `memento mv NOTE archive/`.",
    );
  }
  return { candidates: plan.candidates.filter(({ path }) => paths.includes(path)), protected: [] };
}

/**
 * The plan covers all that is due for the archive, or just `names`, each of which must be due. `recalls` comes from
 * `lastRecalls`.
 */
export function planDefrag(context: Context, recalls: Map<string, number>, names: string[] = []): Promise<DefragPlan> {
  const { vault } = context;
  const { now } = readClock(context.folders);
  // Recalls are keyed by file name, so that a note moved to another folder keeps its protection.
  const recalled = new Map([...recalls].sort(([, a], [, b]) => a - b).map(([path, time]) => [linkName(path), time]));
  return withFreshIndex(context, (database) => {
    const plan: DefragPlan = { candidates: [], protected: [] };
    for (const row of database.all<Row>(SUSPECTS, ARCHIVE)) {
      const { path, title } = row;
      if (lstatSync(join(vault, path)).isSymbolicLink()) continue;
      const facts = factsOf(database, row, readNoteText(vault, path), recalled.get(linkName(row.shownPath)));
      const due = ruleFor(facts, now);
      if (!due) continue;
      const [candidate, protection] = [{ id: idOf(path), path, title, ...due }, protectionOf(facts, now)];
      if (protection) plan.protected.push({ ...candidate, protection });
      else plan.candidates.push(candidate);
    }
    if (names.length === 0) return plan;
    const notes = indexedNames(database);
    // An archived namesake must not make a name ambiguous.
    const live = notes.filter(({ path }) => !path.startsWith(ARCHIVE));
    const pathOf = (name: string): string => chooseNote(name, notesCalled(name, live).length > 0 ? live : notes).path;
    return narrowed(
      plan,
      names.map((name) => pathOf(inVaultTerms(vault, name))),
    );
  });
}
