import type { Context } from "../config/context.js";
import { fingerprint } from "../core/fingerprint.js";
import { openForReading, readSummary } from "../search/index-file.js";
import { withholding } from "../search/withheld.js";
import { parseFrontmatter } from "../vault/frontmatter.js";
import { isUnreviewed, type Note, parseNote, readNoteText } from "../vault/note.js";
import { AGENT_TAG } from "../vault/tags.js";
import { hasTriggerProperty } from "../vault/trigger-properties.js";
import { readProgress, updateProgress } from "./progress.js";

/** A pattern gets its cues from inception, whose back end may be the only one that its sources may go to. */
const AUTOMATIC_SOURCES = ["session", "import", "offline", "mcp-capture"];
/** A note of one of these is an agent's only if it has the agent's tag. */
const SAVED_SOURCES = ["manual", "mcp", "library"];
/** Memento dates a note to the second, which neither memento-vault nor a person does. */
const OUR_DATE = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d/;

export interface Waiting {
  path: string;
  project: string | null;
  session: string | null;
  modified: number;
}

/** The result is the note as it now is, if Memento wrote it and nobody has said when it applies. */
export function noteWithoutTriggers(path: string, text: string): Note | undefined {
  const { properties, problem } = parseFrontmatter(text);
  if (problem || hasTriggerProperty(properties) || !OUR_DATE.test(String(properties.date))) return undefined;
  const note = parseNote(path, text);
  const { source = "", sessionId, tags } = note;
  const isOurs = AUTOMATIC_SOURCES.includes(source)
    ? sessionId
    : SAVED_SOURCES.includes(source) && tags.includes(AGENT_TAG);
  return isOurs ? note : undefined;
}

function readIfWaiting(vault: string, path: string): Note | undefined {
  try {
    return noteWithoutTriggers(path, readNoteText(vault, path));
  } catch {
    return undefined;
  }
}

/** The newest come first. A note that turns out to need nothing is not read again. */
export function findWaiting(context: Context): Waiting[] {
  const index = openForReading(context);
  if (!index) return [];
  try {
    const { revision } = readSummary(index);
    const progress = readProgress(context);
    if (progress.finishedAt === revision) return [];
    const rows = index.all<Waiting>(
      `SELECT path, project, session, modified FROM notes
       WHERE role = 'note' AND successor IS NULL AND path GLOB 'notes/*' AND source IN (SELECT value FROM json_each(?))
       ORDER BY created DESC, path`,
      JSON.stringify([...AUTOMATIC_SOURCES, ...SAVED_SOURCES]),
    );
    const known = new Set(progress.settled);
    const settled: string[] = [];
    const waiting = rows.filter(({ path }) => {
      const key = fingerprint(path);
      const isWaiting = !known.has(key) && readIfWaiting(context.vault, path) !== undefined;
      if (!isWaiting) settled.push(key);
      return isWaiting;
    });
    if (rows.length > 0 || progress.setback)
      updateProgress(context, { settled, ...(waiting.length === 0 && { finishedAt: revision, setback: undefined }) });
    return waiting;
  } finally {
    index.close();
  }
}

/** The files are read anew, since the index may be behind them. */
export function sendableNotes(context: Context, waiting: Waiting[]): Note[] {
  const whyWithheld = withholding(context);
  return waiting
    .flatMap(({ path }) => (whyWithheld(path) ? [] : (readIfWaiting(context.vault, path) ?? [])))
    .filter((note) => !(context.settings.hold_for_review && isUnreviewed(note)));
}
