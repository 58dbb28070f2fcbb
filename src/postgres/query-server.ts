import type { Context } from "../config/context.js";
import { describeError, errorCode } from "../core/errors.js";
import { wakeWorker } from "../queue/worker-process.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import { leadingCopy, ownCopy } from "./copies.js";
import { fetchCandidates, type ServerQuery } from "./fetch-candidates.js";
import { hasNotesOf, hasVectorsOf } from "./revisions.js";
import { serverOf } from "./server.js";
import type { ServerCandidates } from "./server-candidates.js";
import { addressOf, serverVaults, shareOf } from "./settings.js";
import { type UploadOptions, uploadShare } from "./upload.js";
import { withdraw } from "./withdrawals.js";

/** Whoever asks a question waits no longer than this for uploads. The worker does the rest. */
const CATCH_UP_MS = 2000;

export interface ServerAnswer {
  serverCandidates: ServerCandidates[];
  /** The copies of these shared folders differ from their local index, which therefore answers. */
  behind: string[];
  /** The server does not have these entries of `postgres_vaults`. */
  unknown: string[];
}

export const hurriedPace = ({ settings }: Context): UploadOptions => ({
  until: Date.now() + CATCH_UP_MS,
  withinMs: settings.postgres_timeout_seconds * 1000,
});

const sharedVaults = (context: Context, indexedVaults: IndexedVault[]) =>
  indexedVaults.flatMap((indexed) => {
    const share = shareOf(context, indexed.vault);
    return share ? { indexed, share } : [];
  });

const hasWithheld = ({ database }: IndexedVault): boolean =>
  database.get("SELECT 1 FROM notes WHERE role = 'withheld' LIMIT 1") !== undefined;

/** The server is asked about the indexed vaults that are shared, and about `postgres_vaults`. */
export async function queryServer(
  context: Context,
  indexedVaults: IndexedVault[],
  serverQuery: ServerQuery,
  withinMs?: number,
): Promise<ServerAnswer> {
  const findings: ServerAnswer = { serverCandidates: [], behind: [], unknown: [] };
  const own = sharedVaults(context, indexedVaults);
  const names = serverVaults(context, serverQuery.purpose).filter(
    (name) => !own.some(({ share }) => share.name === name),
  );
  // The server lacks what is withheld, so a search that could find any of that is left to the local index.
  const shared = own.filter(({ indexed }) => serverQuery.purpose !== "search" || !hasWithheld(indexed));
  if (shared.length + names.length === 0) return findings;
  return serverOf(context).read(async (sql) => {
    for (const { indexed, share } of shared) {
      const copy = await ownCopy(sql, context, share);
      if (
        hasNotesOf(copy, indexed.database) &&
        (!serverQuery.vector || hasVectorsOf(copy, { ...context, vault: share.vault }))
      )
        findings.serverCandidates.push(
          await fetchCandidates(context, sql, { copy, vault: indexed.vault, local: indexed }, serverQuery),
        );
      else findings.behind.push(share.name);
    }
    for (const name of names) {
      const copy = await leadingCopy(sql, name);
      if (copy)
        findings.serverCandidates.push(
          await fetchCandidates(context, sql, { copy, vault: addressOf(name) }, serverQuery),
        );
      else findings.unknown.push(name);
    }
    return findings;
  }, withinMs);
}

/** The server catches up with the indexed vaults. A large backlog is left to the worker unless `isPatient`. */
export async function catchUp(
  context: Context,
  indexedVaults: IndexedVault[],
  isPatient: boolean,
  warn: (line: string) => void,
) {
  const shared = sharedVaults(context, indexedVaults);
  const copies = await serverOf(context).read(async (sql) => {
    const found = [];
    for (const { share } of shared) found.push(await ownCopy(sql, context, share));
    return found;
  });
  const pace: UploadOptions = isPatient ? { until: Infinity, waits: true } : hurriedPace(context);
  const handOver = (error: unknown): void => {
    warn(describeError(error));
    if (errorCode(error) === "busy") wakeWorker(context);
  };
  await withdraw(context, pace.withinMs).catch(handOver);
  for (const [at, { indexed, share }] of shared.entries()) {
    const copy = copies[at];
    if (hasNotesOf(copy, indexed.database) && hasVectorsOf(copy, { ...context, vault: share.vault })) continue;
    await uploadShare(context, share, indexed.database, pace).then((isDone) => isDone || wakeWorker(context), handOver);
  }
}
