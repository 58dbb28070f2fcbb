import { join } from "node:path";
import type { Turn } from "../archive/turns.js";
import type { Context } from "../config/context.js";
import type { Folders } from "../config/folders.js";
import { listFolder, readRecord, removeFile, writeRecord } from "../core/files.js";
import { uniqueName } from "../core/fingerprint.js";
import { Forgotten, type Tombstone } from "../vault/tombstones.js";
import { releaseContents } from "./contents.js";
import { lockVault, removeCopy, unwantedCopies } from "./copies.js";
import { knownMachine, postgresFolder } from "./machine.js";
import { serverOf } from "./server.js";
import type { Sql } from "./sql.js";

const WITHDRAWAL_FORMAT = 1;

/** A withdrawal names what must go from the server. It holds digests only. */
export interface Withdrawal {
  /** These are the keys of the folder and of its files. */
  folder: string;
  files: string[];
  /** These are the keys of the archive and of its sessions. */
  archive: string;
  sessions: string[];
  /** Tombstones cover the sessions that only the server has, which come from the user's other machines. */
  tombstones?: Tombstone[];
}

const journal = (folders: Folders): string => join(postgresFolder(folders), "withdrawals");

export const pendingWithdrawals = (folders: Folders): string[] =>
  listFolder(journal(folders))
    .filter((name) => /^\d.*\.json$/.test(name))
    .map((name) => join(journal(folders), name));

export function journalWithdrawal(folders: Folders, withdrawal: Withdrawal): void {
  writeRecord(join(journal(folders), `${uniqueName()}.json`), WITHDRAWAL_FORMAT, withdrawal);
}

/**
 * Another clone's row stays as a blank with its stamp, so that the clone does not send the file again before it has
 * pulled.
 */
async function withdrawFiles(sql: Sql, machine: string, { folder, files }: Withdrawal): Promise<void> {
  const own = "SELECT id, vault FROM memento.copies WHERE machine = $1 AND folder = $2 ORDER BY vault";
  for (const { id, vault } of await sql<{ id: number; vault: number }>(own, machine, folder)) {
    await lockVault(sql, vault);
    const where = "copy IN (SELECT id FROM memento.copies WHERE vault = $1) AND key = ANY($2)";
    const old = await sql<{ content: number | null }>(`SELECT content FROM memento.files WHERE ${where}`, vault, files);
    await sql(
      `UPDATE memento.files SET (signature, content, project, card, successor, links) = (NULL, NULL, NULL, NULL, NULL, NULL)
       WHERE ${where}`,
      ...[vault, files],
    );
    await sql("DELETE FROM memento.files WHERE copy = $1 AND key = ANY($2)", id, files);
    await sql("UPDATE memento.copies SET revision = NULL WHERE id = $1", id);
    await releaseContents(sql, vault, old);
  }
}

/**
 * A session on the server counts if it is forgotten, or if a forgotten note came from it and it still tells of that
 * note.
 */
async function forgottenSessions(sql: Sql, { archive, tombstones = [] }: Withdrawal): Promise<string[]> {
  if (tombstones.length === 0) return [];
  const forgotten = new Forgotten(tombstones);
  const stored = await sql<{ id: number; key: string; name: string }>(
    `SELECT id, key, about ->> 'id' AS name FROM memento.sessions
     WHERE login = session_user AND archive = $1 AND about IS NOT NULL`,
    archive,
  );
  const tellsOfIt = async (session: number): Promise<boolean> => {
    const turns = await sql<{ turn: Turn }>("SELECT turn FROM memento.turns WHERE session = $1", session);
    return turns.some(
      ({ turn }) =>
        forgotten.hasTurn(turn.id) || turn.passages.some(({ text, time }) => forgotten.censor(text, time) !== text),
    );
  };
  const keys: string[] = [];
  for (const { id, key, name } of stored)
    if (forgotten.hasSession(name) || (forgotten.touches(name) && (await tellsOfIt(id)))) keys.push(key);
  return keys;
}

/** The rows of the user's other machines stay as blanks, as in `withdrawFiles`. */
async function withdrawSessions(sql: Sql, machine: string, withdrawal: Withdrawal): Promise<void> {
  const { archive } = withdrawal;
  const sessions = [...withdrawal.sessions, ...(await forgottenSessions(sql, withdrawal))];
  const where = "login = session_user AND archive = $1 AND key = ANY($2)";
  for (const table of ["turns", "stretches"]) {
    await sql(
      `DELETE FROM memento.${table} WHERE session IN (SELECT id FROM memento.sessions WHERE ${where})`,
      archive,
      sessions,
    );
  }
  await sql(`UPDATE memento.sessions SET about = NULL, project = NULL WHERE ${where}`, archive, sessions);
  await sql(`DELETE FROM memento.sessions WHERE ${where} AND machine = $3`, archive, sessions, machine);
}

/** The server loses what was forgotten or is not shared any more. The result names the vaults that lost a copy. */
export async function withdraw(context: Context, withinMs?: number): Promise<string[]> {
  const { folders, settings } = context;
  const machine = knownMachine(folders);
  if (!machine) return [];
  const server = serverOf(context);
  const ownSessions = "memento.sessions WHERE machine = $1";
  const { copies, hasSessions } = await server.read(async (sql) => ({
    copies: await unwantedCopies(sql, context),
    hasSessions: !settings.postgres_archive && (await sql(`SELECT FROM ${ownSessions} LIMIT 1`, machine)).length > 0,
  }));
  for (const path of pendingWithdrawals(folders)) {
    const withdrawal = readRecord<Withdrawal>(path, WITHDRAWAL_FORMAT);
    for (const step of [withdrawFiles, withdrawSessions]) {
      if (withdrawal) await server.write((sql) => step(sql, machine, withdrawal), withinMs);
    }
    removeFile(path);
  }
  for (const copy of copies) await server.write((sql) => removeCopy(sql, copy), withinMs);
  if (hasSessions) await server.write((sql) => sql(`DELETE FROM ${ownSessions}`, machine), withinMs);
  return copies.map(({ name }) => name);
}
