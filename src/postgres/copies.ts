import type { Context } from "../config/context.js";
import type { MementoError } from "../core/errors.js";
import { vaultKey } from "../vault/identity.js";
import { releaseContents } from "./contents.js";
import { postgresError } from "./errors.js";
import { knownMachine } from "./machine.js";
import { type Share, sharesOf } from "./settings.js";
import type { Sql } from "./sql.js";
import { vectorTablesOf } from "./vector-tables.js";

/** A copy whose machine has been silent for this long is removed, if the vault has a more active one. */
const ABANDONED = "60 days";

/** A copy is one machine's clone of a vault, as the server has it. */
export interface Copy {
  id: number;
  vault: number;
  name: string;
  /**
   * The revisions name the state of the local index, and of the vectors, that the copy equals. They are null during an
   * upload.
   */
  revision: string | null;
  vectorsRevision: string | null;
  /** This is true when the copy's owner keeps automatic notes out of recall until they are reviewed. */
  holdsNew: boolean;
  notes: number;
  length: number;
}

/** A position says where a clone stands in its vault's history. */
export interface Position {
  /** The identity is the same for all clones of a vault. */
  identity: string;
  /** The clone's history began at this time. A history that was begun anew replaces the old, however long that is. */
  began: number;
  commits: number;
}

const COPIES = `SELECT copies.id, vault, name, revision, vectors_revision AS "vectorsRevision", holds_new AS "holdsNew",
  notes, length FROM memento.copies JOIN memento.vaults ON vaults.id = vault`;

export async function ownCopy(sql: Sql, { folders }: Context, { vault, name }: Share): Promise<Copy | undefined> {
  const where = "machine = $1 AND folder = $2 AND name = $3";
  return (await sql<Copy>(`${COPIES} WHERE ${where}`, knownMachine(folders) ?? "", vaultKey(vault), name))[0];
}

/** Those without a clone see the copy with the most commits. By dates, one commit would put a stale clone first. */
export async function leadingCopy(sql: Sql, name: string): Promise<Copy | undefined> {
  const order = "began DESC, commits DESC, uploaded DESC";
  return (await sql<Copy>(`${COPIES} WHERE name = $1 AND uploaded IS NOT NULL ORDER BY ${order} LIMIT 1`, name))[0];
}

/** A vault's writers take turns, a transaction each. Readers never wait. */
export const lockVault = (sql: Sql, vault: number): Promise<unknown> =>
  sql("SELECT FROM memento.vaults WHERE id = $1 FOR UPDATE", vault);

export const nameTaken = ({ name }: Share): MementoError =>
  postgresError(
    `Another vault is shared as "${name}"`,
    "Give yours a name of its own in postgres_share: `{path: …, name: …}`.",
  );

export async function addCopy(sql: Sql, machine: string, share: Share, { identity }: Position): Promise<void> {
  const [vault] = await sql<{ id: number; identity: string }>(
    `INSERT INTO memento.vaults (name, identity) VALUES ($1, $2)
     ON CONFLICT (name) DO UPDATE SET name = excluded.name RETURNING id, identity`,
    ...[share.name, identity],
  );
  if (vault?.identity !== identity) throw nameTaken(share);
  await sql(
    "INSERT INTO memento.copies (vault, machine, folder) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
    ...[vault.id, machine, vaultKey(share.vault)],
  );
}

export async function recordPosition(sql: Sql, copy: Copy, position: Position, holdsNew: boolean): Promise<void> {
  await lockVault(sql, copy.vault);
  await sql(
    "UPDATE memento.copies SET began = $2, commits = $3, holds_new = $4, seen = now() WHERE id = $1",
    ...[copy.id, position.began, position.commits, holdsNew],
  );
  // A plain folder may since have become a repository, and a history may have been begun anew. New clones are of that.
  await sql(
    `UPDATE memento.vaults SET identity = $2 WHERE id = $1
     AND NOT EXISTS (SELECT FROM memento.copies WHERE vault = $1 AND id != $3 AND began >= $4)`,
    ...[copy.vault, position.identity, copy.id, position.began],
  );
}

/** With its last copy, the vault goes too. */
export async function removeCopy(sql: Sql, { id, vault }: Pick<Copy, "id" | "vault">): Promise<void> {
  await lockVault(sql, vault);
  const files = await sql<{ content: number | null }>(
    "DELETE FROM memento.files WHERE copy = $1 RETURNING content",
    id,
  );
  await sql("DELETE FROM memento.copies WHERE id = $1", id);
  const isLast = (await sql("SELECT FROM memento.copies WHERE vault = $1", vault)).length === 0;
  if (isLast) {
    for (const table of await vectorTablesOf(sql, vault)) await sql(`DROP TABLE ${table}`);
    await sql("DELETE FROM memento.spaces WHERE vault = $1", vault);
  }
  await releaseContents(sql, vault, files);
  if (isLast) await sql("DELETE FROM memento.vaults WHERE id = $1", vault);
}

/**
 * The unwanted copies are this machine's copies of what it does not share, and the abandoned copies of what it does.
 */
export async function unwantedCopies(sql: Sql, context: Context): Promise<Pick<Copy, "id" | "vault" | "name">[]> {
  const shares = sharesOf(context);
  return sql(
    `WITH own AS (SELECT copies.*, (folder, name) IN (SELECT * FROM unnest($2::text[], $3::text[])) AS is_shared
       FROM memento.copies JOIN memento.vaults ON vaults.id = vault WHERE machine = $1)
     ${COPIES} WHERE copies.id IN (SELECT id FROM own WHERE NOT is_shared)
       OR EXISTS (SELECT FROM own WHERE is_shared AND own.vault = copies.vault AND (own.began, own.commits) >= (copies.began, copies.commits)
         AND own.uploaded IS NOT NULL AND copies.machine != $1 AND now() > copies.seen + interval '${ABANDONED}')`,
    knownMachine(context.folders) ?? "",
    shares.map(({ vault }) => vaultKey(vault)),
    shares.map(({ name }) => name),
  );
}
