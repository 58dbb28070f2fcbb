import type { Context } from "../config/context.js";
import { errorCode } from "../core/errors.js";
import { problemText } from "../core/problem-text.js";
import { DAY_MS, isWaiting, localDay } from "../core/time.js";
import { openModel } from "../llm/backend.js";
import { askWithinCaps, importCapReached } from "../llm/daily-cap.js";
import { followRoute } from "../llm/follow-route.js";
import { WILL_RETRY } from "../llm/model.js";
import { logActivity } from "../queue/activity-log.js";
import type { Ledger } from "../queue/ledger.js";
import type { NoteIndex } from "../search/note-index.js";
import { readForgotten } from "../vault/tombstones.js";
import { checkHabits } from "./check-answer.js";
import { dueReadings, markRead, type Reading } from "./due.js";
import { keyTerms, keyTermsOf } from "./habit-note.js";
import { readInstructions } from "./instruction-files.js";
import { habitNotes, notesForReading } from "./known-notes.js";
import { releaseForgotten, remember } from "./learned.js";
import { readProgress, updateProgress } from "./progress.js";
import { habitsRequest, numberedSessions } from "./request.js";
import { changeSessions, pruneSessions } from "./store.js";
import { archiveTwins, sameWording } from "./twins.js";
import { writeHabit } from "./write-habit.js";

/** This work gets a tenth of the day's calls. Like an import, it leaves the end of each cap to live sessions. */
const SHARE = 0.1;
const BACK_OFF_MS = DAY_MS / 4;

export interface Learner {
  context: Context;
  ledger: Ledger;
  index: NoteIndex;
  shouldStop(): Promise<boolean>;
}

function callsToday(context: Context): number {
  const { spent } = readProgress(context);
  return spent?.day === localDay(Date.now()) ? spent.calls : 0;
}

const mayCall = ({ context, ledger }: Learner): boolean =>
  callsToday(context) < context.settings.daily_call_limit * SHARE &&
  !importCapReached(ledger, context.settings) &&
  !isWaiting(readProgress(context).failure?.notBefore, BACK_OFF_MS);

async function learnFrom({ context, ledger, index }: Learner, reading: Reading): Promise<void> {
  const { folders, settings } = context;
  const { route, model: sessionModel, id } = reading.latest;
  const model = await openModel(await followRoute(context, route, false), settings.llm_model, sessionModel);
  if (!model) return;
  const shown = notesForReading(context, index, reading);
  const instructions = readInstructions(context, reading);
  const request = habitsRequest(reading, shown, instructions);
  // A call is counted before it is made, so that a crash cannot hide it from the share.
  updateProgress(context, { spent: { day: localDay(Date.now()), calls: callsToday(context) + 1 } });
  const habits = checkHabits(await askWithinCaps(model, request, ledger, settings), reading, shown, instructions);

  const notes: string[] = [];
  for (const habit of habits) {
    const path = await writeHabit(context, habit, { habits: habitNotes(context), ...readProgress(context) });
    const changed = path ? [path] : await archiveTwins(context, habit.notes);
    index.update(changed);
    if (!path) continue;
    notes.push(path);
    const quotes = habit.evidence.map(({ text }) => text);
    remember(context, [{ path, terms: keyTerms(habit.title, quotes) }]);
  }
  changeSessions(context, (sessions) => markRead(context, sessions, reading));
  const sessions = numberedSessions(reading).length;
  updateProgress(context, { last: { time: Date.now(), sessions, notes: notes.length }, failure: undefined });
  logActivity(folders, "habits", { session: id, sessions, proposed: habits.length, notes });
}

/** Twins are settled, and then each project that is due gets one call. The caller holds the worker's lock, and commits. */
export async function learnHabits(learner: Learner): Promise<void> {
  const { context, index } = learner;
  const notes = habitNotes(context);
  releaseForgotten(context);
  remember(
    context,
    notes.map((note) => ({ path: note.path, terms: keyTermsOf(note) })),
  );
  if (notes.length > 1) index.update(await archiveTwins(context, notes, sameWording(notes)));

  const tried = new Set<string>();
  for (;;) {
    // The store is read anew for each call, since a call can take minutes.
    const sessions = pruneSessions(context, readForgotten(context.vault));
    if (!mayCall(learner) || (await learner.shouldStop())) return;
    const reading = dueReadings(context, sessions).find(({ latest }) => !tried.has(latest.id));
    if (!reading) return;
    tried.add(reading.latest.id);
    try {
      await learnFrom(learner, reading);
    } catch (error) {
      // A worker that a session of that route starts will make the call.
      if (errorCode(error) === "other-route") continue;
      const problem = problemText(error).replace(WILL_RETRY, "It is tried again in six hours.");
      updateProgress(context, { failure: { problem, notBefore: Date.now() + BACK_OFF_MS } });
      logActivity(context.folders, "habits", { notes: [], problem });
    }
  }
}
