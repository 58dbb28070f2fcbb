import type { Context } from "../config/context.js";
import { requireReadableSettings } from "../config/unreadable.js";
import { problemText } from "../core/problem-text.js";
import type { Database } from "../core/sqlite.js";
import { withFreshIndex } from "../search/fresh-index.js";
import { readSummary } from "../search/index-file.js";
import { embedAll, embedFew, embedInBackground } from "../semantic/keep-embedded.js";
import { isSemanticOn } from "../semantic/locations.js";
import { hasVault } from "../vault/presence.js";
import { ownerOf } from "./archive/owner.js";
import { uploadArchive } from "./archive/upload.js";
import { serverOf } from "./server.js";
import { sharesOf, usesPostgres } from "./settings.js";
import { type UploadOptions, uploadShare } from "./upload.js";
import { clearUploadProblem, keepUploadProblem } from "./upload-problem.js";
import { withdraw } from "./withdrawals.js";

/** People's scripts depend on these names. */
export interface Publication {
  shared: { name: string; vault: string; notes: number }[];
  /** A copy was removed from each of the vaults with these names. */
  removed: string[];
  archive: boolean;
}

/** A shared folder need not be one that is searched here, so nothing else may embed it. */
function embed(context: Context, index: Database, { waits, until }: UploadOptions): Promise<unknown> {
  if (waits) return embedAll(context, index);
  return until < Infinity ? embedFew(context, index) : embedInBackground(context, () => {});
}

/** One failure stops no other upload. */
async function updateServer(context: Context, pace: UploadOptions): Promise<Publication> {
  const result: Publication = { shared: [], removed: await withdraw(context, pace.withinMs), archive: false };
  if (!usesPostgres(context)) return result;
  await serverOf(context).read(async () => {});
  const failures: unknown[] = [];
  const fail = (error: unknown): false => {
    failures.push(error);
    return false;
  };
  // A folder that is missing may be on a disk that is not mounted, so its copy stays.
  for (const share of sharesOf(context).filter(({ vault }) => hasVault({ ...context, vault }))) {
    const shared = { ...context, vault: share.vault };
    await withFreshIndex(shared, async (index) => {
      if (isSemanticOn(context)) await embed(shared, index, pace);
      if (await uploadShare(context, share, index, pace))
        result.shared.push({ ...share, notes: readSummary(index).notes });
    }).catch(fail);
  }
  if (context.settings.postgres_archive)
    result.archive = await uploadArchive(context, await ownerOf(context), pace).catch(fail);
  if (failures.length > 0) throw failures[0];
  return result;
}

/**
 * The server is made to hold what the settings share, and nothing else of this machine's. A failure is kept for
 * `status`.
 */
export async function publish(context: Context, pace: UploadOptions): Promise<Publication> {
  requireReadableSettings(context.settings);
  try {
    const result = await updateServer(context, pace);
    clearUploadProblem(context.folders);
    return result;
  } catch (error) {
    keepUploadProblem(context.folders, problemText(error));
    throw error;
  }
}
