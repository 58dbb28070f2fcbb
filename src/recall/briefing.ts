import type { Context } from "../config/context.js";
import { cut, oneLine } from "../core/text.js";
import { DAY_MS } from "../core/time.js";
import { CARD_COLUMNS, type NoteCard } from "../search/candidates.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import { withholding } from "../search/withheld.js";
import { isMementoVault } from "../vault/identity.js";
import { SNAPSHOT_PATH } from "../vault/snapshot-facts.js";
import { type Considered, pickNotes, toShownNote } from "./answer.js";
import { coreText, fileText, lastSessions, writtenText } from "./briefing-text.js";
import { ageOf, escapeTags, noteLines } from "./frame.js";
import { notHeld, ofRelatedProjects, type Place } from "./place.js";
import { snapshotText } from "./snapshot.js";

/** The caps are in characters. With the snapshot they stay under the 10,000 that Claude Code takes from a hook. */
const BRIEFING_CAPS = { core: 3000, openWork: 1200, sessionLine: 220, notes: 1200, heading: 240 };
const SESSIONS = 3;
/** This leaves room for a "From now on," but not for a reason or an exception. */
const LEAD_IN_CHARS = 20;
const NONE: ReadonlySet<string> = new Set();

export interface Briefing {
  body: string;
  considered: Considered[];
}

type ProjectNote = NoteCard & { type: string | null; branch: string | null; backlinks: number };

/** A note scores higher if it is certain, recent, on this branch, a decision or pattern, or linked from other notes. */
function usefulness(note: ProjectNote, place: Place, now: number): number {
  const recency = 0.5 ** (Math.max(0, now - note.created) / (30 * DAY_MS));
  const onBranch = note.branch === place.branch && !/^(?:main|master)$/.test(note.branch ?? "");
  const lasting = note.type === "decision" || note.type === "pattern";
  const standing = (note.certainty ?? 3) / 2 - (note.doubt ? 1.5 : 0);
  return standing + 1.5 * recency + Number(onBranch) + Number(lasting) / 2 + Math.log1p(note.backlinks) / 2;
}

function usefulNotes(indexed: IndexedVault, place: Place, now: number, most: number): Considered[] {
  const scopes = [{ where: "project = ?", values: [place.project] }, ofRelatedProjects(place)];
  const newest = scopes.flatMap(({ where, values }) =>
    ["1", "certainty >= 4"].map((condition) => ({
      sql: `SELECT * FROM (SELECT id FROM notes
        WHERE (${where}) AND ${condition} AND role = 'note' AND successor IS NULL AND ${notHeld(place, indexed)}
        ORDER BY created DESC LIMIT ?)`,
      values: [...values, 7 + most],
    })),
  );
  const notes = indexed.database.all<ProjectNote>(
    `SELECT ${CARD_COLUMNS}, type, branch,
       (SELECT count(*) FROM (SELECT 1 FROM links WHERE target = notes.id LIMIT 20)) AS backlinks
     FROM notes WHERE id IN (${newest.map(({ sql }) => sql).join(" UNION ")})`,
    ...newest.flatMap(({ values }) => values),
  );
  return notes.map((note) => ({
    ...toShownNote(note, indexed, place),
    score: usefulness(note, place, now),
    verdict: "injected",
  }));
}

function openWork({ database }: IndexedVault, { project, branch }: Place): (Considered & { branch: string | null })[] {
  const sql = `SELECT ${CARD_COLUMNS}, branch FROM notes WHERE role = 'open-work' AND project = ? AND successor IS NULL
    ORDER BY branch IS ? DESC, created DESC LIMIT 3`;
  return database
    .all<ProjectNote>(sql, project, branch ?? null)
    .map((note) => ({ note, branch: note.branch, verdict: "injected" }));
}

/** A session is logged in the project that it worked on, which may lie inside the one that it began in. */
function sessionLines(vault: string, { name, inner = [] }: Place): string {
  const dayOf = (line: string): string => line.slice(2, 12);
  return [name, ...inner]
    .flatMap((project) =>
      lastSessions(vault, project, SESSIONS, BRIEFING_CAPS.sessionLine)
        .split("\n")
        .filter(Boolean)
        .map((line) => (project === name ? line : `- ${dayOf(line)} in ${cut(project, 40)}${line.slice(12)}`)),
    )
    .sort((a, b) => Number(dayOf(a) < dayOf(b)) - Number(dayOf(a) > dayOf(b)))
    .slice(0, SESSIONS)
    .join("\n");
}

const plainWords = (text: string): string => text.toLowerCase().replace(/[`\\]|[.!]$/g, "");

const section = (heading: string, text: string): string[] =>
  text ? [`[${cut(escapeTags(oneLine(heading)), BRIEFING_CAPS.heading)}]\n${text}`] : [];

/**
 * The briefing holds what a session in `place` should know from the start. `indexedVaults` may be empty, since the rest
 * is read from the files.
 */
export function buildBriefing(context: Context, indexedVaults: IndexedVault[], place: Place, now: number): Briefing {
  const { vault, settings } = context;
  const isWithheld = withholding(context);
  const isOurs = isMementoVault(context);
  const work = indexedVaults.filter((indexed) => !indexed.isExtra).flatMap((indexed) => openWork(indexed, place));
  const workSections = pickNotes(work, { most: 1, seen: NONE, vault }).flatMap(({ note, branch }) =>
    section(
      `Open work${branch ? ` on ${cut(branch, 60)}` : ""}: ${cut(note.title, 80)} (${ageOf(note.created, now)}, ${note.shownPath})`,
      writtenText(vault, note.path, BRIEFING_CAPS.openWork),
    ),
  );

  const most = settings.briefing_max_notes;
  const notes = indexedVaults.flatMap((indexed) => usefulNotes(indexed, place, now, most));
  notes.sort((a, b) => (b.score ?? 0) - (a.score ?? 0));
  const snapshot =
    isOurs && !isWithheld(SNAPSHOT_PATH) ? snapshotText(vault, fileText(vault, SNAPSHOT_PATH), place.name) : "";
  // A standing fact often has a note too, from the end of the same session.
  const facts = new Set(snapshot.split("\n").map((line) => plainWords(line.replace(/^- /, ""))));
  for (const entry of notes) {
    const { title, preview } = entry.note;
    if (facts.has(plainWords(title)) && preview.length <= title.length + LEAD_IN_CHARS) entry.verdict = "copy";
  }
  const picked = pickNotes(notes, { most, seen: NONE, vault });
  const [shown, lines] = noteLines(picked, BRIEFING_CAPS.notes, now);
  for (const entry of picked) if (!shown.includes(entry)) entry.verdict = "no-room";

  const sections = [
    isOurs ? coreText(vault, BRIEFING_CAPS.core, isWithheld) : "",
    ...section(SNAPSHOT_PATH, snapshot),
    ...section(`Last sessions in ${place.name}`, sessionLines(vault, place)),
    ...workSections,
    ...section(`Notes on ${place.name}`, lines),
  ];
  return { body: sections.filter(Boolean).join("\n\n"), considered: [...work, ...notes] };
}
