import { DAY_MS } from "../core/time.js";
import { CARD_COLUMNS, type NoteCard } from "../search/candidates.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import { topicSearch } from "../search/topic.js";
import { isTrunk } from "../vault/branch-names.js";
import { NOT_WRONG } from "../vault/feedback.js";
import { type Considered, toShownNote } from "./answer.js";
import { notAwaitingReview, notesFor, ofRelatedProjects, type Place } from "./place.js";
import { sessionTopic } from "./session-topic.js";
import { favourOf } from "./situation.js";

/* These choose the notes of a briefing from the index. */

/** Being the newest of the notes considered, rather than the oldest, is worth 1. */
const WORTH = { certainty: 0.2, closeness: 4, doubt: -0.6, favour: 0.5 };
/** The titles are chosen from this many times as many of the newest notes. */
const POOL_FACTOR = 3;
const MOST_RULES = 40;
const RECENT_WORK_MS = 30 * DAY_MS;

export type BranchCard = NoteCard & { branch: string | null };

const current = (place: Place, indexed: IndexedVault): string =>
  `role = 'note' AND successor IS NULL AND ${notAwaitingReview(place, indexed)}`;

function shown(notes: NoteCard[], indexed: IndexedVault, place: Place): Considered[] {
  return notes.map((note) => ({ ...toShownNote(note, indexed, place), verdict: "injected" }));
}

/** The `always` notes of this project come before those that apply everywhere, and the surest come first. */
export function standingRules(indexed: IndexedVault, place: Place): Considered[] {
  const sql = `SELECT ${CARD_COLUMNS} FROM notes
    WHERE id IN (SELECT note FROM triggers WHERE project = ? AND kind = 'always' ORDER BY note DESC LIMIT 500)
      AND ${current(place, indexed)}
    ORDER BY doubt IS NOT NULL, coalesce(certainty, 3) DESC, created DESC LIMIT ${MOST_RULES}`;
  const notes = [place.project, ""].flatMap((project) => indexed.database.all<NoteCard>(sql, project));
  return shown(notes, indexed, place);
}

export function notesOfBranch(indexed: IndexedVault, place: Place, most: number): Considered[] {
  if (isTrunk(place.branch)) return [];
  const sql = `SELECT ${CARD_COLUMNS} FROM notes WHERE project = ? AND branch = ? AND ${current(place, indexed)}
    ORDER BY created DESC LIMIT ?`;
  return shown(indexed.database.all<NoteCard>(sql, place.project, place.branch ?? "", most), indexed, place);
}

/** A note is likelier to be needed if it is recent, sure, or close to what the branch's name says. */
export function likelyNotes(indexed: IndexedVault, place: Place, most: number): Considered[] {
  const { database } = indexed;
  const recent = [{ where: "project = ?", values: [place.project] }, ofRelatedProjects(place)]
    .flatMap(({ where, values }) =>
      database.all<NoteCard>(
        `SELECT ${CARD_COLUMNS} FROM notes WHERE (${where}) AND ${current(place, indexed)} ORDER BY created DESC LIMIT ?`,
        ...[...values, POOL_FACTOR * most],
      ),
    )
    .sort((a, b) => b.created - a.created);
  const close = isTrunk(place.branch) || recent.length <= most ? [] : closeToBranch(indexed, place);
  const recency = new Map(recent.map(({ id }, at) => [id, -at / recent.length]));
  const closeness = new Map(close.map(({ note, closeness }) => [note.id, closeness]));
  const notes = [...recent, ...close.map(({ note }) => note).filter(({ id }) => !recency.has(id))];
  return shown(notes, indexed, place).map((entry) => {
    const { id, certainty, doubt } = entry.note;
    const worth = WORTH.certainty * (certainty ?? 3) + WORTH.closeness * (closeness.get(id) ?? 0);
    const judged = (doubt ? WORTH.doubt : 0) + WORTH.favour * favourOf(entry.note);
    return { ...entry, score: 1 + (recency.get(id) ?? -1) + worth + judged };
  });
}

function closeToBranch(indexed: IndexedVault, place: Place) {
  const { topic } = sessionTopic([indexed], { prompt: place.branch ?? "", reply: "", filesEdited: [], earlier: [] });
  const { where, values } = notesFor(place, indexed);
  const search = topicSearch(indexed.database, topic, place.project);
  return search.closest({ where: `${where} AND successor IS NULL`, values });
}

/**
 * A branch has the work that the person saved, which comes first, and the lists that sessions left. Without either, the
 * result is the newest of another branch, while that is recent: the branch may be long gone.
 */
export function openWork(indexed: IndexedVault, place: Place, now: number): (Considered & { note: BranchCard })[] {
  const branch = place.branch ?? null;
  const sql = `SELECT ${CARD_COLUMNS}, branch, (session IS NULL OR source IS 'manual') AS isSaved FROM notes
    WHERE role = 'open-work' AND project = ?1 AND successor IS NULL AND (branch IS ?2 OR created > ?3)
      AND ${NOT_WRONG} AND ${notAwaitingReview(place, indexed)}
    ORDER BY branch IS ?2 DESC, created DESC LIMIT 6`;
  const rows = indexed.database.all<BranchCard & { isSaved: number }>(sql, place.project, branch, now - RECENT_WORK_MS);
  const own = rows.filter((note) => note.branch === branch);
  const notes = [...own.filter(({ isSaved }) => isSaved).slice(0, 1), ...own.filter(({ isSaved }) => !isSaved)];
  return (own.length > 0 ? notes : rows).map((note) => ({ note, verdict: "injected" }));
}
