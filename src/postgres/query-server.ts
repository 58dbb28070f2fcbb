import type { Context } from "../config/context.js";
import { describeError, errorCode } from "../core/errors.js";
import { wakeWorker } from "../queue/worker-process.js";
import type { Shelf } from "../search/indexed-vaults.js";
import { leadingCopy, ownCopy } from "./copies.js";
import { fetchExcerpt, type Inquiry } from "./fetch-candidates.js";
import { hasNotesOf, hasVectorsOf } from "./revisions.js";
import { serverOf } from "./server.js";
import type { Excerpt } from "./server-candidates.js";
import { addressOf, serverVaults, shareOf } from "./settings.js";
import { type Pace, uploadShare } from "./upload.js";
import { withdraw } from "./withdrawals.js";

/** Whoever asks a question waits no longer than this for uploads. The worker does the rest. */
const CATCH_UP_MS = 2000;

export interface Findings {
  excerpts: Excerpt[];
  /** The shared folders whose copies are not as their index is, which therefore answers. */
  behind: string[];
  /** Those of `postgres_vaults` that the server does not have. */
  unknown: string[];
}

export const hurriedPace = ({ settings }: Context): Pace => ({
  until: Date.now() + CATCH_UP_MS,
  withinMs: settings.postgres_timeout_seconds * 1000,
});

const sharedShelves = (context: Context, shelves: Shelf[]) =>
  shelves.flatMap((shelf) => {
    const share = shareOf(context, shelf.vault);
    return share ? { shelf, share } : [];
  });

const hasWithheld = ({ database }: Shelf): boolean =>
  database.get("SELECT 1 FROM notes WHERE role = 'withheld' LIMIT 1") !== undefined;

/** Asks the server about the shelves that are shared, and about `postgres_vaults`. */
export async function inquire(
  context: Context,
  shelves: Shelf[],
  inquiry: Inquiry,
  withinMs?: number,
): Promise<Findings> {
  const findings: Findings = { excerpts: [], behind: [], unknown: [] };
  const own = sharedShelves(context, shelves);
  const names = serverVaults(context, inquiry.purpose).filter((name) => !own.some(({ share }) => share.name === name));
  // The server lacks what is withheld, so a search that could find any of that is left to the local index.
  const shared = own.filter(({ shelf }) => inquiry.purpose !== "search" || !hasWithheld(shelf));
  if (shared.length + names.length === 0) return findings;
  return serverOf(context).read(async (sql) => {
    for (const { shelf, share } of shared) {
      const copy = await ownCopy(sql, context, share);
      if (
        hasNotesOf(copy, shelf.database) &&
        (!inquiry.vector || hasVectorsOf(copy, { ...context, vault: share.vault }))
      )
        findings.excerpts.push(await fetchExcerpt(context, sql, { copy, vault: shelf.vault, local: shelf }, inquiry));
      else findings.behind.push(share.name);
    }
    for (const name of names) {
      const copy = await leadingCopy(sql, name);
      if (copy) findings.excerpts.push(await fetchExcerpt(context, sql, { copy, vault: addressOf(name) }, inquiry));
      else findings.unknown.push(name);
    }
    return findings;
  }, withinMs);
}

/** Brings the server up to date with the shelves, and leaves a large backlog to the worker unless `isPatient`. */
export async function catchUp(context: Context, shelves: Shelf[], isPatient: boolean, warn: (line: string) => void) {
  const shared = sharedShelves(context, shelves);
  const copies = await serverOf(context).read(async (sql) => {
    const found = [];
    for (const { share } of shared) found.push(await ownCopy(sql, context, share));
    return found;
  });
  const pace: Pace = isPatient ? { until: Infinity, waits: true } : hurriedPace(context);
  const handOver = (error: unknown): void => {
    warn(describeError(error));
    if (errorCode(error) === "busy") wakeWorker(context);
  };
  await withdraw(context, pace.withinMs).catch(handOver);
  for (const [at, { shelf, share }] of shared.entries()) {
    const copy = copies[at];
    if (hasNotesOf(copy, shelf.database) && hasVectorsOf(copy, { ...context, vault: share.vault })) continue;
    await uploadShare(context, share, shelf.database, pace).then((isDone) => isDone || wakeWorker(context), handOver);
  }
}
