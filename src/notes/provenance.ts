import { quoteFinder } from "../archive/quotes.js";
import { isOpenToCaller } from "../archive/readers.js";
import { resumeCommand } from "../archive/resume.js";
import { readArchive } from "../archive/store.js";
import type { Passage, Turn } from "../archive/turns.js";
import { type Context, isRunByAgent } from "../config/context.js";
import { isExcluded } from "../config/off-switches.js";
import type { Database } from "../core/sqlite.js";
import { characterBoundary, cutMiddle } from "../core/text.js";
import { localStamp } from "../core/time.js";
import { withFreshIndex } from "../search/fresh-index.js";
import { SUCCESSIONS } from "../search/link-graph.js";
import { historyOf, withoutAmendmentQuotes } from "../vault/amendment.js";
import { archivedBecause } from "../vault/archive-mark.js";
import { confirmationText, withoutConfirmation } from "../vault/confirmation.js";
import { readNote, readNoteText } from "../vault/note.js";
import { quotesOf } from "../vault/note-text.js";
import { fromBodyText } from "../vault/plain-text.js";
import { differenceOf } from "../vault/wording.js";
import { hiddenFromCaller } from "./agent-access.js";
import { findNote, vaultHolding } from "./open-note.js";

const NEIGHBOURS = 2;
const PASSAGE_CHARS = 600;

interface Relative {
  path: string;
  title: string;
  date: string;
}

interface Citation {
  quote: string;
  /** This is the note's own session, or a later one that confirmed it. */
  session_id: string | null;
  /** The turn is null when the quote is not in the archive. */
  turn: number | null;
  dialogue: { speaker: Passage["speaker"]; date: string; text: string; cited: boolean }[];
}

/** The title counts as a sentence. */
interface Change {
  date: string;
  session_id: string | null;
  removed: string[];
  added: string[];
  evidence: Citation[];
}

/** Users' scripts depend on these names. */
export interface Provenance {
  path: string;
  title: string;
  source: string | null;
  session_id: string | null;
  date: string | null;
  /** This is true if the note's session is in the conversation archive, and the caller may read it. */
  archived: boolean;
  resume: string | null;
  evidence: Citation[];
  /** The oldest amendment comes first. */
  amendments: Change[];
  /** The newest note comes first. */
  supersedes: Relative[];
  /** The oldest note comes first. */
  superseded_by: Relative[];
  /** These are the names of a pattern's sources. */
  synthesized_from: string[];
  branch: string | null;
  /** The note is about code of `branch` that has not reached this one, the trunk. */
  not_on: string | null;
  doubts: string[];
  archived_because: string | null;
}

/** The query follows successions one way, to any depth. UNION ends a cycle. */
function chain(database: Database, path: string, [from, to]: [string, string], order: "ASC" | "DESC"): Relative[] {
  return database
    .all<Omit<Relative, "date"> & { created: number }>(
      `WITH RECURSIVE ${SUCCESSIONS}, reached (id) AS (
         SELECT id FROM notes WHERE path = ? UNION SELECT ${to} FROM successions JOIN reached ON ${from} = reached.id)
       SELECT path, title, created FROM notes JOIN reached USING (id) WHERE path != ? ORDER BY created ${order}, path`,
      path,
      path,
    )
    .map(({ created, ...note }) => ({ ...note, date: localStamp(created) }));
}

/** The quotes come back as they were said, without their Markdown escapes. */
const quotesIn = (body: string): string[] => quotesOf(body).map(fromBodyText);

function aroundQuote(text: string, quote: string): string {
  const at = text.indexOf(quote);
  const start = characterBoundary(text, at - PASSAGE_CHARS / 2);
  const end = characterBoundary(text, at + quote.length + PASSAGE_CHARS / 2);
  return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
}

/** The dialogue holds the turn's prompt, the cited passage, and what was said just before and after it. */
function dialogueAround(turns: Turn[], cited: Passage, quote: string): Citation["dialogue"] {
  const said = turns
    .flatMap((turn) => turn.passages)
    .filter((passage) => passage.speaker !== "tool" || passage === cited);
  const at = said.indexOf(cited);
  const prompt = said.slice(0, at + 1).findLast(({ speaker }) => speaker === "user");
  return said
    .filter((passage, index) => passage === prompt || Math.abs(index - at) <= NEIGHBOURS)
    .map((passage) => ({
      speaker: passage.speaker,
      date: localStamp(passage.time),
      text: passage === cited ? aroundQuote(passage.text, quote) : cutMiddle(passage.text, PASSAGE_CHARS),
      cited: passage === cited,
    }));
}

/**
 * The quotes are looked up in one session's archive. They were said at `time`, so the same words in a later turn are an
 * echo.
 */
async function cite(context: Context, sessionId: string | undefined, quotes: string[], time: number) {
  const found = new Map<string, { number: number; text: string; passage: Passage; turns: Turn[] }>();
  let previous: Turn[] = [];
  const visit = (turn: Turn, number: number): void => {
    for (const hit of found.values()) if (hit.number === number - 1) hit.turns.push(turn);
    const find = quoteFinder(turn.passages);
    for (const quote of quotes) {
      const hit = found.has(quote) && turn.time > time + 1000 ? undefined : find(quote);
      if (hit) found.set(quote, { ...hit, number, turns: [...previous, turn] });
    }
    previous = [turn];
  };
  const session = sessionId ? await readArchive(context, sessionId, visit) : undefined;
  const isShut = session && isRunByAgent(context) && isExcluded(context, session.folder);
  const archived = session !== undefined && !isShut && isOpenToCaller(context, session);
  if (!archived) found.clear();
  const citations = quotes.map((quote): Citation => {
    const hit = found.get(quote);
    return {
      quote: hit?.text ?? quote,
      session_id: sessionId ?? null,
      turn: hit?.number ?? null,
      dialogue: hit ? dialogueAround(hit.turns, hit.passage, hit.text) : [],
    };
  });
  return { session, archived, citations };
}

/** A note's provenance is the dialogue behind each of its quotes, and the notes before and after it. */
export async function provenanceOf(ownContext: Context, reference: string): Promise<Provenance> {
  const context = vaultHolding(ownContext, reference);
  const path = await findNote(context, reference);
  const note = readNote(context.vault, path);
  const ownBody = note.confirmedBy.reduce(withoutConfirmation, withoutAmendmentQuotes(note.body));
  const { session, archived, citations } = await cite(context, note.sessionId, quotesIn(ownBody), note.date ?? 0);
  for (const id of note.confirmedBy) {
    const quotes = quotesIn(`## Evidence\n${confirmationText(note.body, id)}`);
    if (quotes.length > 0) citations.push(...(await cite(context, id, quotes, 0)).citations);
  }
  const amendments: Change[] = [];
  for (const { sessionId, time, before, after, evidence } of historyOf(readNoteText(context.vault, path))) {
    amendments.push({
      date: localStamp(time),
      session_id: sessionId ?? null,
      ...differenceOf(`${before.title}\n${before.body}`, `${after.title}\n${after.body}`),
      evidence: (await cite(context, sessionId, quotesIn(`## Evidence\n${evidence}`), time)).citations,
    });
  }
  const [supersedes, successors] = await withFreshIndex(context, (database) => [
    chain(database, path, ["newer", "older"], "DESC"),
    chain(database, path, ["older", "newer"], "ASC"),
  ]);
  const isHidden = hiddenFromCaller(context);
  const shown = (relatives: Relative[] = []): Relative[] => relatives.filter((other) => !isHidden(other.path));
  return {
    path,
    title: note.title,
    source: note.source ?? null,
    session_id: note.sessionId ?? null,
    date: note.date ? localStamp(note.date) : null,
    archived,
    resume: note.sessionId && /^\w/.test(note.sessionId) ? resumeCommand(session ?? { id: note.sessionId }) : null,
    evidence: citations,
    amendments,
    supersedes: shown(supersedes),
    superseded_by: shown(successors),
    synthesized_from: note.synthesizedFrom,
    branch: note.branch ?? null,
    not_on: note.notOn ?? null,
    doubts: note.doubts,
    archived_because: archivedBecause(readNoteText(context.vault, path)) ?? null,
  };
}
