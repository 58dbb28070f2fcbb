import { join } from "node:path";
import type { Context } from "../config/context.js";
import { tryLock, waitForLock } from "../core/lock.js";
import type { Database } from "../core/sqlite.js";
import { readSummary } from "../search/index-file.js";
import { openStore } from "../semantic/vector-store.js";
import { vaultKey } from "../vault/identity.js";
import { addCopy, type Copy, ownCopy, recordPosition } from "./copies.js";
import { machineId, postgresFolder } from "./machine.js";
import { positionOf } from "./position.js";
import { hasNotesOf, hasVectorsOf, vectorsRevision } from "./revisions.js";
import { serverOf } from "./server.js";
import type { Share } from "./settings.js";
import { type Upload, uploadNotes } from "./upload-notes.js";
import { uploadVectors } from "./upload-vectors.js";

export interface UploadOptions extends Pick<Upload, "until" | "withinMs" | "onProgress"> {
  /** The caller waits for an upload of the same folder that is under way, rather than leaving the work to that one. */
  waits?: boolean;
  /** A rebuild sends every file again. */
  isRebuild?: boolean;
}

async function sendNotes(upload: Upload, isRebuild: boolean): Promise<boolean> {
  const { server, index, copy, withinMs } = upload;
  // The revision is read first, so that a change during the upload shows as a difference afterwards.
  const { revision } = readSummary(index);
  if (!isRebuild && copy.revision === revision) return true;
  if (!(await uploadNotes(upload, isRebuild))) return false;
  const mark = "UPDATE memento.copies SET revision = $2, uploaded = now() WHERE id = $1";
  await server.write((sql) => sql(mark, copy.id, revision), withinMs);
  return true;
}

async function sendVectors(upload: Upload): Promise<boolean> {
  const { context, server, copy, withinMs } = upload;
  const revision = vectorsRevision(context);
  if (!revision) return true;
  const store = openStore(context);
  if (!(await uploadVectors(upload, store).finally(() => store.close()))) return false;
  const mark = "UPDATE memento.copies SET vectors_revision = $2 WHERE id = $1";
  await server.write((sql) => sql(mark, copy.id, revision), withinMs);
  return true;
}

/** The server's copy of a shared folder is brought up to its `index`. The result says whether the upload finished. */
export async function uploadShare(own: Context, share: Share, index: Database, pace: UploadOptions): Promise<boolean> {
  const context = { ...own, vault: share.vault };
  const server = serverOf(context);
  const machine = await machineId(context.folders);
  const lockPath = join(postgresFolder(context.folders), `${vaultKey(share.vault)}.lock`);
  const lock = pace.waits ? await waitForLock(lockPath, Infinity) : tryLock(lockPath);
  if (!lock) return false;
  try {
    const position = await positionOf(context, machine);
    // A read comes first, since it gives up soon on a server that hangs.
    const known = await server.read((sql) => ownCopy(sql, context, share));
    const copy = await server.write(async (sql) => {
      if (!known) await addCopy(sql, machine, share, position);
      const found = known ?? ((await ownCopy(sql, context, share)) as Copy);
      await recordPosition(sql, found, position, context.settings.hold_for_review);
      return found;
    }, pace.withinMs);
    if (!pace.isRebuild && hasNotesOf(copy, index) && hasVectorsOf(copy, context)) return true;
    const upload = { ...pace, context, server, index, copy };
    return (await sendNotes(upload, pace.isRebuild === true)) && (await sendVectors(upload));
  } finally {
    lock.release();
  }
}
