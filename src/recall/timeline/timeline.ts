import type { Context } from "../../config/context.js";
import { memoize } from "../../core/memoize.js";
import type { Database } from "../../core/sqlite.js";
import { cut } from "../../core/text.js";
import { localClock, localDay } from "../../core/time.js";
import { outsideExcluded } from "../../notes/excluded-work.js";
import { linkName } from "../../search/link-graph.js";
import { NOT_WRONG } from "../../vault/feedback.js";
import { slugify } from "../../vault/file-name.js";
import { type LoggedSession, parseStory } from "../../vault/session-lines.js";
import { bodyOf } from "../briefing-text.js";
import { type Days, loggedDays, safeLine, sessionsOn } from "./logged-sessions.js";

const OPEN_ITEM_CHARS = 300;

const slugOf = memoize((name: string) => slugify(name, name));

/** An entry is one session on one day, or what was saved outside any session. Users' scripts depend on these names. */
export interface TimelineEntry {
  day: string;
  time: string;
  project: string | null;
  branch: string | null;
  session_id: string | null;
  summary: string;
  /** These are the notes that it wrote or confirmed, if they still hold. */
  notes: { path: string; title: string; doubtful: boolean }[];
  /** The latest entry of a branch has what is still left to do there. */
  open: string[];
}

export interface TimelineQuery extends Days {
  project?: string;
  session?: string;
  /** Withheld files, notes that are held for review and the work of excluded folders stay out. */
  forModel: boolean;
}

interface NoteRow {
  path: string;
  shownPath: string;
  title: string;
  type: string | null;
  source: string | null;
  project: string | null;
  branch: string | null;
  session: string | null;
  created: number;
  doubt: string | null;
}

/** memento-vault's lines name a folder, which may be spelled unlike its project. */
export const projectKey = (name: string | null | undefined): string => (name ? slugOf(name) : "");

/** The result holds the notes of those days, the notes that their lines link to, and all open work. */
function currentNotes(
  { settings }: Context,
  database: Database,
  query: TimelineQuery,
  sessions: LoggedSession[],
): NoteRow[] {
  const linked = sessions.flatMap(({ notes }) => notes.map(({ name }) => linkName(name)));
  return database.all<NoteRow>(
    `SELECT path, coalesce(redacted_path, path) AS shownPath, title, type, source, project, branch, session, created,
       doubt FROM notes
     WHERE role IN ('note', 'open-work'${query.forModel ? "" : ", 'withheld'"}) AND successor IS NULL
       AND ${NOT_WRONG} ${query.forModel && settings.hold_for_review ? "AND NOT unreviewed" : ""}
       AND (created BETWEEN ? AND ? OR role = 'open-work'
         OR id IN (SELECT note FROM names WHERE name IN (SELECT value FROM json_each(?))))
     ORDER BY created, path`,
    Date.parse(`${query.first}T00:00`),
    Date.parse(`${query.last}T23:59:59.999`),
    JSON.stringify(linked),
  );
}

function entryOf({ day, time, project, branch, id, summary, counts }: LoggedSession): TimelineEntry {
  return {
    day,
    time,
    project: project ? safeLine(project) : null,
    branch: branch ? safeLine(branch) : null,
    session_id: safeLine(id),
    summary: safeLine(summary || counts),
    notes: [],
    open: [],
  };
}

function openItems({ vault }: Context, { path, title }: NoteRow): string[] {
  const body = bodyOf(vault, path).split(/^## (?:Evidence|Related)\s*$/m)[0] ?? "";
  const listed = [...body.matchAll(/^(?:[-*+]|\d+\.) +(?:\[(.)\] +)?(\S.*)/gm)];
  const left = listed.filter(([, tick = " "]) => tick === " ").map(([, , text = ""]) => parseStory(text).summary);
  return (listed.length > 0 ? left : [title]).map((item) => cut(safeLine(item), OPEN_ITEM_CHARS));
}

/** The oldest entry comes first. Sessions are read from the daily logs, so every machine gives the same answer. */
export function readTimeline(context: Context, database: Database, query: TimelineQuery): TimelineEntry[] {
  const isWanted = (project: string | null | undefined, session: string | null): boolean =>
    (query.project === undefined || projectKey(project) === projectKey(query.project)) &&
    (query.session === undefined || session === query.session);
  const sessions = loggedDays(context, query, query.forModel)
    .flatMap((day) => sessionsOn(context, day))
    .filter(({ project, id }) => isWanted(project, id));
  const found = currentNotes(context, database, query, sessions);
  const notes = query.forModel ? outsideExcluded(context, found) : found;
  const byName = new Map(notes.map((note) => [linkName(note.path), note]));
  const placed = new Set<NoteRow>();
  const place = (entry: TimelineEntry, note: NoteRow): void => {
    placed.add(note);
    if (note.type === "open-work") entry.open.push(...openItems(context, note));
    else entry.notes.push({ path: note.shownPath, title: note.title, doubtful: note.doubt !== null });
  };

  const entries = sessions.map((session) => {
    const entry = entryOf(session);
    for (const note of new Set(session.notes.map(({ name }) => byName.get(linkName(name)))))
      if (note && note.type !== "open-work") place(entry, note);
    return entry;
  });
  // The lines of 0.2.0 and of memento-vault link to no notes, and a note that is saved on purpose may have no line.
  for (const note of notes.filter((candidate) => !placed.has(candidate))) {
    const { project, branch, session, created } = note;
    const day = localDay(created);
    const isInPeriod = day >= query.first && day <= query.last;
    const ofProject = (entry: TimelineEntry): boolean => projectKey(entry.project) === projectKey(project);
    const own = entries.filter(({ session_id: id }) => id !== null && id === session);
    const entry =
      note.type === "open-work"
        ? entries.findLast((other) => ofProject(other) && other.branch === branch)
        : isInPeriod &&
          (own.findLast((other) => other.day <= day) ??
            own[0] ??
            entries.find((other) => other.session_id === session && other.day === day && ofProject(other)));
    if (entry) place(entry, note);
    // A note without a source may be dated only by its file, which a clone makes new.
    else if (isInPeriod && note.source && isWanted(project, session)) {
      const time = localClock(created);
      const added: TimelineEntry = {
        day,
        time,
        project,
        branch,
        session_id: session,
        summary: "",
        notes: [],
        open: [],
      };
      place(added, note);
      entries.push(added);
    }
  }
  const stamp = ({ day, time }: TimelineEntry): string => `${day} ${time}`;
  entries.sort((a, b) => Number(stamp(a) > stamp(b)) - Number(stamp(a) < stamp(b)));
  if (!query.forModel) return entries;
  const work = entries.map((entry) => ({ entry, project: entry.project, session: entry.session_id }));
  return outsideExcluded(context, work).map(({ entry }) => entry);
}
