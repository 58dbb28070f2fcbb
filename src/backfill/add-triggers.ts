import { checkTriggers } from "../agents/triggers/check.js";
import { triggersRequest } from "../agents/triggers/request.js";
import { knownCheckouts } from "../checkout/checkout-state.js";
import { type Lookup, lookupIn } from "../checkout/lookup.js";
import { mayRead } from "../checkout/readable.js";
import type { Context } from "../config/context.js";
import { errorCode } from "../core/errors.js";
import { fingerprint } from "../core/fingerprint.js";
import { problemText } from "../core/problem-text.js";
import { plural } from "../core/text.js";
import { DAY_MS, isRecent, isWaiting, localDay } from "../core/time.js";
import { openModel } from "../llm/backend.js";
import { askWithinCaps, capReached } from "../llm/daily-cap.js";
import { followRoute } from "../llm/follow-route.js";
import { type Model, type ModelRequest, WILL_RETRY } from "../llm/model.js";
import { outsideExcluded } from "../notes/excluded-work.js";
import { logActivity } from "../queue/activity-log.js";
import type { Ledger } from "../queue/ledger.js";
import type { Note } from "../vault/note.js";
import { findProject } from "../vault/project.js";
import { setProperties } from "../vault/set-properties.js";
import { type DraftTriggers, triggerProperties } from "../vault/trigger-properties.js";
import { writeVault } from "../vault/writer.js";
import { type Batch, inBatches } from "./batches.js";
import { type Progress, readProgress, updateProgress } from "./progress.js";
import { mayBecomeRule } from "./standing-rules.js";
import { findWaiting, noteWithoutTriggers, sendableNotes } from "./waiting-notes.js";

/** This work gets a tenth of each daily cap, and none once half of the day's cap is spent. */
const SHARE = { own: 0.1, ofDay: 0.5 };
/** Fewer notes than this wait a day for others to share their call. */
const WORTH_A_CALL = 10;
const BACK_OFF_MS = DAY_MS / 4;
/** One batch that the model chokes on must not hold up the rest, and an outage must not cost a call for each. */
const MOST_FAILURES = 2;

function spentToday(context: Context): NonNullable<Progress["spent"]> {
  const [day, { spent }] = [localDay(Date.now()), readProgress(context)];
  return spent?.day === day ? spent : { day, calls: 0, usd: 0 };
}

function hasShareLeft(context: Context, ledger: Ledger): boolean {
  const { daily_call_limit: calls, daily_cost_limit_usd: usd } = context.settings;
  const own = spentToday(context);
  const ofDay = { daily_call_limit: Math.floor(calls * SHARE.ofDay), daily_cost_limit_usd: usd * SHARE.ofDay };
  return own.calls < calls * SHARE.own && own.usd < usd * SHARE.own && !capReached(ledger, ofDay);
}

/** A call is counted before it is made, so that a crash cannot hide it from the share. */
async function askWithinShare(context: Context, ledger: Ledger, model: Model, request: ModelRequest): Promise<unknown> {
  const { day, calls, usd } = spentToday(context);
  const before = ledger.spentToday().usd;
  updateProgress(context, { spent: { day, calls: calls + 1, usd } });
  try {
    return await askWithinCaps(model, request, ledger, context.settings);
  } finally {
    const cost = Math.max(0, ledger.spentToday().usd - before);
    updateProgress(context, { spent: { day, calls: calls + 1, usd: usd + cost } });
  }
}

function repositoryOf(context: Context, name: string | null): Lookup | undefined {
  const project = knownCheckouts(context.folders)
    .filter((root) => mayRead(context, root))
    .map((root) => findProject(context, root))
    .find((known) => known.name.toLowerCase() === name);
  return project && lookupIn(context, project);
}

/** A note that was edited or forgotten while the model was thinking is left alone, and waits for another call. */
async function writeTriggers(context: Context, notes: Note[], triggers: DraftTriggers[]): Promise<void> {
  const settled = readProgress(context).settled;
  await writeVault(context, (writer) => {
    writer.describe(`Say when ${plural(notes.length, "note")} ${notes.length === 1 ? "applies" : "apply"}`);
    for (const [at, { path, title, body }] of notes.entries()) {
      const withTriggers = (text = ""): string | undefined => {
        const current = noteWithoutTriggers(path, text);
        if (current?.title !== title || current.body !== body) return undefined;
        settled.push(fingerprint(path));
        return setProperties(text, triggerProperties(triggers[at] ?? {}));
      };
      writer.update(path, withTriggers, "skip");
    }
  });
  updateProgress(context, { settled });
}

async function fillBatch(
  context: Context,
  ledger: Ledger,
  { project, route, notes: waiting }: Batch,
): Promise<string[]> {
  const notes = sendableNotes(context, waiting);
  if (notes.length === 0) return [];
  const routed = route ? await followRoute(context, route, false) : context;
  const model = await openModel(routed, context.settings.llm_model);
  if (!model) return [];
  const answer = await askWithinShare(context, ledger, model, triggersRequest(project ?? "any", notes));
  const triggers = checkTriggers(answer, notes, repositoryOf(context, project));
  for (const [at, note] of notes.entries()) {
    const proposed = triggers[at];
    if (proposed?.always) proposed.always = await mayBecomeRule(context, note);
  }
  await writeTriggers(context, notes, triggers);
  return notes.map(({ path }) => path);
}

/** The result lists the notes that were asked about. The caller holds the worker's lock, and commits. */
export async function addTriggers(
  context: Context,
  ledger: Ledger,
  shouldStop: () => Promise<boolean>,
): Promise<string[]> {
  if (isWaiting(readProgress(context).setback?.notBefore, BACK_OFF_MS) || !hasShareLeft(context, ledger)) return [];
  const waiting = findWaiting(context);
  if (waiting.length < WORTH_A_CALL && waiting.every(({ modified }) => isRecent(modified, DAY_MS))) return [];
  const filled: string[] = [];
  const problems: string[] = [];
  for (const batch of inBatches(context, outsideExcluded(context, waiting))) {
    if (problems.length >= MOST_FAILURES || !hasShareLeft(context, ledger) || (await shouldStop())) break;
    try {
      filled.push(...(await fillBatch(context, ledger, batch)));
    } catch (error) {
      // A worker that a session of that route starts will take these notes.
      if (errorCode(error) === "other-route") continue;
      problems.push(problemText(error).replace(WILL_RETRY, "It is tried again in six hours."));
    }
  }
  const [problem] = problems;
  if (filled.length === 0 && !problem) return [];
  updateProgress(context, { setback: problem ? { problem, notBefore: Date.now() + BACK_OFF_MS } : undefined });
  logActivity(context.folders, "triggers added", { notes: filled.length, problem });
  return filled;
}
