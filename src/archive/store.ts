import { createReadStream, readFileSync, renameSync, type Stats, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream";
import { constants, createGunzip, gunzipSync, gzipSync } from "node:zlib";
import type { Context } from "../config/context.js";
import { errorCode, newerFormatError } from "../core/errors.js";
import { listFolder, makePrivateFolder, parseJsonObject, removeFile, statOf } from "../core/files.js";
import { DAY_MS } from "../core/time.js";
import { readClock } from "../queue/clock.js";
import { safeSessionId } from "../queue/session-marks.js";
import { vaultId } from "../vault/identity.js";
import type { ArchivedSession, Turn } from "./turns.js";

/*
 * Each session has a file of gzipped JSON lines. The first line describes the session, and each further one is a turn.
 */

const ARCHIVE_FORMAT = 1;
const SUFFIX = ".jsonl.gz";
const PARTIAL = ".partial";
const HEAD_BYTES = 8192;
const BATCH_CHARS = 1_000_000;

const archiveRoot = ({ folders }: Context): string => join(folders.state, "conversations");
const archiveFolder = (context: Context): string => join(archiveRoot(context), vaultId(context.vault));
const archivePath = (context: Context, id: string): string => join(archiveFolder(context), safeSessionId(id) + SUFFIX);

const stampOf = (stats: Stats | undefined): string => `${stats?.size}:${stats?.mtimeMs}`;

export function isExpired({ settings, folders }: Context, lastActive: number, clock = readClock(folders)): boolean {
  const days = settings.conversation_retention_days;
  return days > 0 && clock.ageOf(lastActive) > days * DAY_MS;
}

/** Gzip members can follow one another, so a long session is never in memory uncompressed. */
function compress(session: ArchivedSession, turns: Iterable<Turn>): Buffer {
  const members: Buffer[] = [];
  let batch = `${JSON.stringify({ format: ARCHIVE_FORMAT, ...session })}\n`;
  for (const turn of turns) {
    batch += `${JSON.stringify(turn)}\n`;
    if (batch.length < BATCH_CHARS) continue;
    members.push(gzipSync(batch));
    batch = "";
  }
  return Buffer.concat([...members, gzipSync(batch)]);
}

/** The file is dated by the conversation, which is what retention goes by. An older copy of a session replaces nothing. */
export function writeArchive(
  context: Context,
  session: ArchivedSession,
  turns: Iterable<Turn>,
  lastActive: number,
): void {
  const path = archivePath(context, session.id);
  if ((statOf(path)?.mtimeMs ?? 0) > lastActive + 1000) return;
  const temporary = join(archiveFolder(context), PARTIAL);
  makePrivateFolder(archiveFolder(context));
  writeFileSync(temporary, compress(session, turns), { mode: 0o600 });
  utimesSync(temporary, new Date(), new Date(lastActive));
  renameSync(temporary, path);
}

/** The session's turns are replaced, unless it has changed since `stamp`. */
export function rewriteArchive(context: Context, session: ArchivedSession, turns: Turn[], stamp: string): void {
  const path = archivePath(context, session.id);
  const stats = statOf(path);
  if (!stats) return;
  // The name differs from that of the worker's temporary file, since the worker may be running.
  const temporary = join(archiveFolder(context), ".rewritten");
  writeFileSync(temporary, compress(session, turns), { mode: 0o600 });
  utimesSync(temporary, new Date(), stats.mtime);
  if (stampOf(statOf(path)) === stamp) renameSync(temporary, path);
  else removeFile(temporary);
}

export const removeArchive = (context: Context, id: string): void => removeFile(archivePath(context, id));

/** A killed `writeArchive` leaves this file behind. The caller holds the worker's lock. */
export const removePartialArchive = (context: Context): void => removeFile(join(archiveFolder(context), PARTIAL));

/** `stamp` changes whenever the session does. */
export function listArchive(context: Context): { id: string; stamp: string }[] {
  const folder = archiveFolder(context);
  const clock = readClock(context.folders);
  return listFolder(folder).flatMap((name) => {
    const stats = name.endsWith(SUFFIX) ? statOf(join(folder, name)) : undefined;
    return stats && !isExpired(context, stats.mtimeMs, clock)
      ? [{ id: name.slice(0, -SUFFIX.length), stamp: stampOf(stats) }]
      : [];
  });
}

async function* linesOf(path: string): AsyncGenerator<Record<string, unknown>> {
  const input = pipeline(createReadStream(path), createGunzip({ finishFlush: constants.Z_SYNC_FLUSH }), () => {});
  try {
    for await (const line of createInterface({ input })) yield parseJsonObject(line) ?? {};
  } catch (error) {
    // A damaged file gives what comes before the damage.
    if (errorCode(error) !== "ENOENT" && !errorCode(error)?.startsWith("Z_")) throw error;
  } finally {
    input.destroy();
  }
}

/** Only the first line is unpacked. The result is undefined when the session is not in the archive, or is damaged. */
export function readArchiveHead(context: Context, id: string): ArchivedSession | undefined {
  try {
    const start = readFileSync(archivePath(context, id)).subarray(0, HEAD_BYTES);
    const [line = ""] = gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH }).toString().split("\n", 1);
    const head = parseJsonObject(line);
    return typeof head?.folder === "string" ? (head as unknown as ArchivedSession) : undefined;
  } catch (error) {
    if (errorCode(error) !== "ENOENT" && !errorCode(error)?.startsWith("Z_")) throw error;
    return undefined;
  }
}

/** `visit` gets each turn until it returns false. The result is undefined when the session is not in the archive. */
export async function readArchive(
  context: Context,
  id: string,
  visit: (turn: Turn, number: number) => unknown,
): Promise<ArchivedSession | undefined> {
  const path = archivePath(context, id);
  let session: ArchivedSession | undefined;
  let number = 0;
  for await (const line of linesOf(path)) {
    if (!session) {
      if (typeof line.format !== "number") break;
      if (line.format > ARCHIVE_FORMAT) throw newerFormatError(path);
      session = line as unknown as ArchivedSession;
    } else if (Array.isArray(line.passages) && visit(line as unknown as Turn, ++number) === false) break;
  }
  return session;
}

/** Every vault's archive is swept, since a vault that is gone has nobody else to do it. */
export function removeExpired(context: Context): void {
  const clock = readClock(context.folders);
  for (const vault of listFolder(archiveRoot(context))) {
    for (const name of listFolder(join(archiveRoot(context), vault))) {
      const path = join(archiveRoot(context), vault, name);
      if (isExpired(context, statOf(path)?.mtimeMs ?? Infinity, clock)) removeFile(path);
    }
  }
}
