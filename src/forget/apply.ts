import { join } from "node:path";
import { removePartialArchive } from "../archive/store.js";
import type { Context } from "../config/context.js";
import { holdsLock, tryLock, withLock } from "../core/lock.js";
import { MINUTE_MS } from "../core/time.js";
import { checkPatterns } from "../inception/check-patterns.js";
import { refreshForHooks } from "../notes/edit.js";
import { finishInterrupted } from "../notes/interrupted.js";
import { forgetInPostgres, withdrawForgotten } from "../postgres/forget.js";
import { noteClock } from "../queue/clock.js";
import { hasDueHookJobs, removeStrayDigests } from "../queue/jobs.js";
import { wakeWorker, workerLock } from "../queue/worker-process.js";
import { vaultStateFolder } from "../vault/identity.js";
import { Forgotten, listTombstoneIds, readTombstones, type Tombstone } from "../vault/tombstones.js";
import { writeLaterSessionTombstones, writeRetellingTombstones, writeTraceTombstones } from "./added-tombstones.js";
import { scrubArchive } from "./conversations.js";
import { wipeIndexes } from "./indexes.js";
import { Lineage } from "./lineage.js";
import { commitForgetting } from "./pending-commit.js";
import { hasUnfinishedForgetting, type Progress, readProgress, writeProgress } from "./progress.js";
import { scrubQueue } from "./queued-work.js";
import { scrubRecords } from "./records.js";
import { type Scrubbed, scrubVault } from "./scrub-vault.js";
import { removeTemporaryFiles } from "./temporary-files.js";
import { VaultChanges } from "./vault-changes.js";
import { VaultFiles } from "./vault-files.js";
import { subjectOf, writeTombstone } from "./write-tombstone.js";

const LOCK_WAIT_MS = 10 * MINUTE_MS;
/** Some file systems keep times no finer. */
const CLOCK_SLACK_MS = 2000;

export interface Applied extends Scrubbed {
  /** This one of the `problems` leaves forgotten text in a file of the vault, which must then not be pushed. */
  vaultProblem?: string;
  /** This says why the changes wait for a later commit. */
  commitProblem?: string;
  /** A worker is running, and will clear what it holds when it is done. */
  awaitsWorker?: boolean;
}

async function applyToVault(context: Context, progress: Progress, earlier?: VaultFiles): Promise<Applied> {
  const began = Date.now();
  const applied = new Set(progress.applied);
  const lineage = new Lineage(context, applied);
  const files = new VaultFiles(context.vault, earlier);
  const stored = readTombstones(context.vault);
  const fresh = stored.filter(({ id }) => !applied.has(id));
  // Once the clock has gone back, a file's time does not tell whether it has changed.
  const readsAll = fresh.length > 0 || progress.checkedAt > began;
  const changed = readsAll ? files.all() : files.changedSince(progress.checkedAt - CLOCK_SLACK_MS);

  let changes = new VaultChanges(context, stored, lineage);
  let condemned = await changes.condemned(changed);
  const added = await writeTraceTombstones(context, stored, fresh, files, condemned);
  added.push(...(await writeLaterSessionTombstones(context, stored, files, condemned)));
  added.push(...(await writeRetellingTombstones(context, stored, fresh, files, lineage)));
  if (added.length > 0) {
    changes = new VaultChanges(context, [...stored, ...added], lineage);
    condemned = await changes.condemned(files.all());
  }
  const removals = [...condemned.keys()].map(({ path }) => path);
  const edits = await changes.edits(
    files,
    added.length + removals.length > 0 ? files.all() : changed,
    new Set(removals),
  );

  const acting = [...new Set([...fresh, ...added, ...changes.acting])];
  let result: Scrubbed = { removed: [], edited: [], problems: [] };
  if (acting.length > 0) {
    // What came back may have been indexed and recalled meanwhile.
    progress.settled = progress.settled.filter((id) => !acting.some((tombstone) => tombstone.id === id));
    writeProgress(context, progress);
    // Once the files are gone, a run that follows a killed one could not name them.
    await forgetInPostgres(context, { paths: [...removals, ...edits.map(({ path }) => path)] });
    result = await scrubVault(context, subjectOf(acting), removals, edits);
    await checkPatterns(context);
    // A note that a forgotten one had superseded now belongs elsewhere on its page. A page that 0.2.0 scrubbed still
    // shows the forgotten summary, which must go before the index is wiped.
    await refreshForHooks(context);
  }
  if (result.problems.length === 0)
    Object.assign(progress, { applied: [...stored, ...added].map(({ id }) => id), checkedAt: began });
  const unread = acting.length > 0 ? files.problems : [];
  return { ...result, problems: [...result.problems, ...unread], vaultProblem: result.problems[0] };
}

/** The result is not final while a worker runs, since it may still write what it read before the tombstone existed. */
async function applyToState(context: Context, forgotten: Forgotten): Promise<{ isFinal: boolean; sessions: string[] }> {
  const { folders } = context;
  const isWorker = holdsLock(workerLock(folders));
  const lock = isWorker ? undefined : tryLock(workerLock(folders));
  const isAlone = isWorker || lock !== undefined;
  try {
    await scrubQueue(context, forgotten, isAlone);
    const { removed, edited } = await scrubArchive(context, forgotten);
    if (isAlone) {
      removeStrayDigests(folders);
      removePartialArchive(context);
    }
    scrubRecords(context, forgotten);
    removeTemporaryFiles(folders.state);
    return { isFinal: isAlone, sessions: [...removed, ...edited] };
  } finally {
    lock?.release();
    if (lock && hasDueHookJobs(folders)) wakeWorker(context);
  }
}

async function applyAll(context: Context, earlier?: VaultFiles): Promise<Applied> {
  // An interrupted write's journal may name a note that is to be removed.
  await finishInterrupted(context);
  const progress = readProgress(context);
  const ids = listTombstoneIds(context.vault);
  const result = await applyToVault(context, progress, earlier);
  const isSettled = (id: string): boolean => progress.settled.includes(id);
  const unsettled = readTombstones(context.vault).filter(({ id }) => !isSettled(id));
  if (unsettled.length > 0 || progress.owesIndexes) {
    progress.owesIndexes = true;
    writeProgress(context, progress);
    if (unsettled.length > 0) result.commitProblem = await commitForgetting(context, subjectOf(unsettled));
    const { isFinal = true, sessions = [] } =
      unsettled.length > 0 ? await applyToState(context, new Forgotten(unsettled)) : {};
    result.awaitsWorker = !isFinal;
    // This is recorded again, since an upload may have come between the first entry and the removal.
    await forgetInPostgres(context, { paths: [...result.removed, ...result.edited], sessions, tombstones: unsettled });
    const delay = await withdrawForgotten(context);
    const problems = await wipeIndexes(context);
    result.problems = [...result.problems, ...problems, ...(delay ? [delay] : [])];
    progress.owesIndexes = problems.length > 0;
  }
  // A damaged tombstone asks for nothing, and must not be found unfinished for ever.
  const damaged = ids.filter((id) => !isSettled(id) && !unsettled.some((tombstone) => tombstone.id === id));
  if (!result.awaitsWorker) progress.settled = [...progress.applied, ...damaged];
  writeProgress(context, progress);
  return result;
}

const withForgetLock = <T>(context: Context, work: () => Promise<T>): Promise<T> =>
  withLock(join(vaultStateFolder(context), "forget.lock"), LOCK_WAIT_MS, work);

/** The tombstone goes first: it stops a running worker from writing, and lets any later run finish this one. */
export function forgetNow(context: Context, tombstone: Tombstone, files: VaultFiles): Promise<Applied> {
  return withForgetLock(context, async () => {
    noteClock(context.folders);
    await writeTombstone(context, tombstone);
    return applyAll(context, files);
  });
}

/**
 * The vault's tombstones are applied on this machine, and the result is committed. Each step can be repeated, so a
 * killed run gets finished too. With no new tombstone, only changed files are read. The caller must not hold the
 * vault's lock.
 */
export async function applyTombstones(context: Context): Promise<Applied> {
  if (listTombstoneIds(context.vault).length === 0) return { removed: [], edited: [], problems: [] };
  return withForgetLock(context, () => applyAll(context));
}

/** The tombstones are applied only if some work is known to be left. */
export async function finishForgetting(context: Context): Promise<Applied | undefined> {
  return hasUnfinishedForgetting(context) ? applyTombstones(context) : undefined;
}
