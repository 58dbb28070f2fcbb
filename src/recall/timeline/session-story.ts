import { isOpenToCaller } from "../../archive/readers.js";
import { resumeCommand } from "../../archive/resume.js";
import { listArchive, readArchive } from "../../archive/store.js";
import { type Context, isRunByAgent } from "../../config/context.js";
import { MementoError } from "../../core/errors.js";
import { localStamp } from "../../core/time.js";
import { outsideExcluded } from "../../notes/excluded-work.js";
import { type Provenance, provenanceOf } from "../../notes/provenance.js";
import { withFreshIndex } from "../../search/fresh-index.js";
import { loggedDays, sessionsOn } from "./logged-sessions.js";
import { readTimeline, type TimelineEntry } from "./timeline.js";

const ALL_DAYS = { first: "1970-01-01", last: "9999-12-31" };
const SESSION_ID = /^\w[\w-]{3,79}$/;
const TURNS_AT_EACH_END = 20;

/** Users' scripts depend on these names. */
export interface SessionStory {
  session_id: string;
  days: TimelineEntry[];
  /** This is true if the session is in the conversation archive. */
  archived: boolean;
  resume: string;
  /** A long session gives its first turns and its last. */
  turns: { turn: number; date: string; summary: string }[];
}

async function sessionsStartingWith(context: Context, typed: string): Promise<string[]> {
  const forModel = isRunByAgent(context);
  const ofNotes = await withFreshIndex(context, (database) =>
    database.all<{ id: string }>(
      "SELECT DISTINCT session AS id FROM notes WHERE session IS NOT NULL AND role = 'note'",
    ),
  );
  const logged = loggedDays(context, ALL_DAYS, forModel).flatMap((day) => sessionsOn(context, day));
  const ids = new Set([...logged, ...ofNotes, ...listArchive(context)].map(({ id }) => id));
  return ids.has(typed) ? [typed] : [...ids].filter((id) => id.startsWith(typed));
}

async function storyOf(context: Context, id: string): Promise<SessionStory | undefined> {
  const forModel = isRunByAgent(context);
  const query = { ...ALL_DAYS, session: id, forModel };
  const days = await withFreshIndex(context, (database) => readTimeline(context, database, query));
  const turns: SessionStory["turns"] = [];
  const session = await readArchive(context, id, ({ time, summary }, turn) => {
    turns.push({ turn, date: localStamp(time), summary });
  });
  const isOpen = !forModel || outsideExcluded(context, [{ session: id, project: session?.project }]).length > 0;
  if (!isOpen || (!session && days.length === 0)) return undefined;
  const archived = session !== undefined && isOpenToCaller(context, session);
  turns.splice(TURNS_AT_EACH_END, turns.length - 2 * TURNS_AT_EACH_END);
  return { session_id: id, days, archived, resume: resumeCommand(session ?? { id }), turns: archived ? turns : [] };
}

/** `reference` names a note, or else a session by its id or the start of that. */
export async function provenanceOrStory(context: Context, reference: string): Promise<Provenance | SessionStory> {
  try {
    return await provenanceOf(context, reference);
  } catch (error) {
    if (!(error instanceof MementoError && error.code === "not-found" && SESSION_ID.test(reference))) throw error;
    const [id, ...others] = await sessionsStartingWith(context, reference);
    if (others.length > 0)
      throw new MementoError(
        "bad-input",
        `"${reference}" starts ${others.length + 1} sessions' ids`,
        "Give more of the id.",
      );
    const story = id && (await storyOf(context, id));
    if (story) return story;
    if (!/^[\da-f-]+$/.test(reference)) throw error;
    throw new MementoError(
      "not-found",
      `No note or session is called "${reference}"`,
      "`memento timeline --json` has the sessions' ids.",
    );
  }
}
