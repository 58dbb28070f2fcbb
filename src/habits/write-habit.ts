import type { Context } from "../config/context.js";
import { redact } from "../core/redact/redact.js";
import { writeNotes } from "../notes/save-notes.js";
import { markRoute, readRouteMark } from "../queue/route-marks.js";
import { markNote } from "../vault/beliefs.js";
import { withConfirmation } from "../vault/confirmation.js";
import { claimOf } from "../vault/note-text.js";
import { stemOf, titleKey } from "../vault/paths.js";
import { asBodyText } from "../vault/plain-text.js";
import { setProperties } from "../vault/set-properties.js";
import { readForgotten } from "../vault/tombstones.js";
import { type VaultWriter, writeVault } from "../vault/writer.js";
import type { Evidence, Habit } from "./check-answer.js";
import { SESSIONS_FOR_A_HABIT } from "./due.js";
import {
  areSameHabit,
  asKnownNote,
  DRAWN_FROM,
  HABIT_SOURCE,
  type KnownNote,
  keyTerms,
  keyTermsOf,
  readKnownNotes,
  wordingOf,
} from "./habit-note.js";
import { contradicts, isAbout } from "./support.js";

/** The person has said it three times. */
const CERTAINTY = 4;

/** What the vault has or had, besides the notes that the model named. */
export interface Known {
  habits: KnownNote[];
  /** These are the key terms of every habit that this machine has seen in the vault. */
  learned: string[][];
}

const projectsOf = (evidence: Evidence[]): Set<string> => new Set(evidence.map(({ session }) => session.project.name));

/** Each quote is marked with its session, so that forgetting the session takes it out. */
const withQuotes = (text: string, evidence: Evidence[]): string =>
  evidence.reduce(
    (note, { session, time, text: quote }) =>
      withConfirmation(note, { sessionId: session.id, time, quote: asBodyText(redact(quote)) }),
    text,
  );

function create(writer: VaultWriter, habit: Habit, evidence: Evidence[]): string | undefined {
  const { title, body, cues } = habit;
  const [first, ...later] = evidence;
  if (!first || evidence.length < SESSIONS_FOR_A_HABIT) return undefined;
  const { folders, vault } = writer.context;
  const project = projectsOf(evidence).size > 1 ? undefined : first.session.project;
  const origin = { source: HABIT_SOURCE, project, sessionId: first.session.id };
  const draft = { title, body, cues, evidence: [first.text], time: later.at(-1)?.time };
  const forgotten = readForgotten(vault);
  if (forgotten.hasDraft({ ...draft, time: first.time }, origin)) return undefined;
  const drawnFrom = [...new Set([...habit.evidence.map(({ session }) => session.id), ...habit.borrowsFrom])];
  if (drawnFrom.some((id) => forgotten.hasSession(id))) return undefined;
  // Later calls must know where this note may go.
  if (!readRouteMark(folders, first.session.id)) markRoute(folders, first.session.id, { route: first.session.route });
  const [saved] = writeNotes(
    writer,
    [
      {
        ...draft,
        type: "decision",
        tags: ["habit"],
        certainty: CERTAINTY,
        always: true,
        properties: { "stated-by": "user" },
      },
    ],
    origin,
  );
  if (!saved) return undefined;
  markNote(writer, saved.path, (text, note) =>
    setProperties(withQuotes(text, later), {
      certainty: CERTAINTY,
      [DRAWN_FROM]: drawnFrom,
      habit: wordingOf(note.title, claimOf(note.body), note.project),
    }),
  );
  return saved.path;
}

/** The property `habit` stays if the person takes `always` away again, so that it is set only once. */
function makeRule(writer: VaultWriter, { path }: KnownNote, evidence: Evidence[]): boolean {
  writer.describe(`Make ${stemOf(path)} a standing rule`);
  return markNote(writer, path, (text) =>
    asKnownNote(path, text).mayBecomeRule
      ? setProperties(withQuotes(text, evidence), { always: true, habit: true, reviewed: null })
      : text,
  );
}

function makeGeneral(writer: VaultWriter, { path }: KnownNote, evidence: Evidence[]): boolean {
  writer.describe(`Apply ${stemOf(path)} to every project`);
  return markNote(writer, path, (text, { title, body }) =>
    asKnownNote(path, text).isUnedited
      ? setProperties(withQuotes(text, evidence), {
          project: null,
          habit: wordingOf(title, claimOf(body)),
          reviewed: null,
        })
      : text,
  );
}

/** The model may name the wrong note, which must not become the person's rule on the strength of other words. */
function isShownBy(evidence: Evidence[], { title, body }: KnownNote): boolean {
  const quotes = evidence.map(({ text }) => text);
  const isDenied = quotes.some((text) => contradicts({ message: text, start: 0, text }, title));
  return !isDenied && isAbout(quotes, { title, body: claimOf(body) });
}

function write(writer: VaultWriter, habit: Habit, known: Known): string | undefined {
  const { vault } = writer.context;
  const forgotten = readForgotten(vault);
  // The person may have forgotten, edited or dropped something while the model was thinking.
  const evidence = habit.evidence.filter(
    ({ session, time, text }) =>
      !forgotten.hasSession(session.id) &&
      time > forgotten.projectUntil({ name: session.project.name }) &&
      forgotten.censor(text, time) === text,
  );
  const terms = keyTerms(
    habit.title,
    evidence.map(({ text }) => text),
  );
  const alike = known.habits.filter(
    (note) => titleKey(note.title) === titleKey(habit.title) || areSameHabit(terms, keyTermsOf(note)),
  );
  const paths = new Set([...habit.notes, ...alike].map(({ path }) => path));
  const notes = readKnownNotes(vault, [...paths]);
  const live = notes.filter(({ isDropped }) => !isDropped);
  const wasLearned = known.learned.some((earlier) => areSameHabit(terms, earlier));
  const isUnwanted = (paths.size > live.length || wasLearned) && !live.some(({ isHabit }) => isHabit);
  if (isUnwanted || live.some(({ project, isHabit, triggers }) => !project && (isHabit || triggers.always)))
    return undefined;

  const ruled = new Set(live.flatMap(({ project, isHabit, triggers }) => (isHabit || triggers.always ? project : [])));
  const unruled = evidence.filter(({ session }) => !ruled.has(session.project.name));
  if (unruled.length === 0) return undefined;
  // Words alone are too weak a reason to give a rule to every project.
  const named = live.filter(({ path }) => habit.notes.some((note) => note.path === path));
  const ours = named.find(({ isUnedited }) => isUnedited);
  if (ours) return makeGeneral(writer, ours, unruled) ? ours.path : undefined;

  const projects = projectsOf(unruled);
  const note = live
    .filter(({ project }) => !project || (projects.size === 1 && projects.has(project)))
    .find((one) => one.isHabit || one.triggers.always || isShownBy(unruled, one));
  if (!note) return create(writer, habit, unruled);
  return unruled.length >= SESSIONS_FOR_A_HABIT && makeRule(writer, note, unruled) ? note.path : undefined;
}

/**
 * A habit becomes a new note, makes a distilled note a standing rule, or makes another project's habit general. The
 * result is the path of that note, or undefined if the habit is known, unwanted or not shown often enough.
 */
export const writeHabit = (context: Context, habit: Habit, known: Known): Promise<string | undefined> =>
  writeVault(context, (writer) => write(writer, habit, known));
