import { newerFormatError } from "../core/errors.js";
import { postgresError } from "./errors.js";
import type { Sql } from "./sql.js";

/*
 * A `copy` is one machine's clone of a vault, and `files` is what that clone holds, so no writer touches another's rows.
 * `contents` are shared by the copies that agree on a note. Each model's vectors of a vault have a table of their own.
 */
const FIRST = `
  CREATE TABLE memento.vaults (id serial PRIMARY KEY, name text NOT NULL UNIQUE, identity text NOT NULL,
    notes integer NOT NULL DEFAULT 0, length double precision NOT NULL DEFAULT 0);
  CREATE TABLE memento.copies (id serial PRIMARY KEY, vault integer NOT NULL REFERENCES memento.vaults,
    machine text NOT NULL, folder text NOT NULL, revision text, vectors_revision text,
    holds_new boolean NOT NULL DEFAULT false, began double precision NOT NULL DEFAULT 0,
    commits integer NOT NULL DEFAULT 0, uploaded timestamptz, seen timestamptz NOT NULL DEFAULT now(),
    UNIQUE (machine, folder, vault));
  CREATE TABLE memento.contents (id serial PRIMARY KEY, vault integer NOT NULL, digest text NOT NULL,
    length integer NOT NULL, tokens tsvector NOT NULL, UNIQUE (vault, digest)) WITH (toast_tuple_target = 8160);
  CREATE INDEX contents_by_token ON memento.contents USING gin (tokens);
  CREATE TABLE memento.texts (content integer PRIMARY KEY REFERENCES memento.contents ON DELETE CASCADE,
    titles text NOT NULL, labels text NOT NULL, body text NOT NULL, markdown text NOT NULL);
  CREATE TABLE memento.frequencies (token text COLLATE "C" PRIMARY KEY, notes integer NOT NULL);
  CREATE TABLE memento.files (copy integer NOT NULL REFERENCES memento.copies, key text NOT NULL, stamp text NOT NULL,
    signature text, content integer, project text, card json, successor text, links text[], PRIMARY KEY (copy, key));
  CREATE INDEX files_by_content ON memento.files (content, copy);
  CREATE INDEX files_by_project ON memento.files (copy, md5(project));
  CREATE INDEX files_by_link ON memento.files USING gin (links) WITH (fastupdate = off);
  CREATE TABLE memento.spaces (id serial PRIMARY KEY, vault integer NOT NULL REFERENCES memento.vaults,
    model text NOT NULL, UNIQUE (vault, model));

  CREATE TABLE memento.sessions (id serial PRIMARY KEY, login text NOT NULL DEFAULT session_user, owner text NOT NULL,
    machine text NOT NULL, archive text NOT NULL, key text NOT NULL, stamp text NOT NULL, model text, project text,
    about json, UNIQUE (login, machine, archive, key));
  CREATE INDEX sessions_by_owner ON memento.sessions (owner);
  CREATE TABLE memento.turns (session integer NOT NULL REFERENCES memento.sessions ON DELETE CASCADE,
    number integer NOT NULL, login text NOT NULL DEFAULT session_user, entry text NOT NULL,
    time double precision NOT NULL, length integer NOT NULL, counts jsonb NOT NULL, turn json NOT NULL,
    PRIMARY KEY (session, number));
  CREATE TABLE memento.stretches (session integer NOT NULL REFERENCES memento.sessions ON DELETE CASCADE,
    number integer NOT NULL, login text NOT NULL DEFAULT session_user, embedding real[] NOT NULL);
  CREATE INDEX stretches_by_session ON memento.stretches (session);
  ${["sessions", "turns", "stretches"]
    .map(
      (table) => `ALTER TABLE memento.${table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
        CREATE POLICY own_rows ON memento.${table} USING (login = session_user);`,
    )
    .join("\n")}`;

/** This list may only grow. The schema's version is how many of the migrations have run. */
const MIGRATIONS = [FIRST];

export const SCHEMA_VERSION = MIGRATIONS.length;

/** Any number will do that other programs are unlikely to lock. */
const SCHEMA_LOCK = 0x6d656d6f;

async function versionOf(sql: Sql): Promise<number> {
  // The catalogue is queried as a table: `to_regclass` may answer from before we waited for the lock.
  const tables = await sql("SELECT FROM pg_tables WHERE schemaname = 'memento' AND tablename = 'version'");
  const [row] = tables.length > 0 ? await sql<{ version: number }>("SELECT version FROM memento.version") : [];
  if (tables.length > 0 && !row)
    throw postgresError(
      "The schema in PostgreSQL is damaged",
      "Run `DROP SCHEMA memento CASCADE` there, then `memento reindex`.",
    );
  const version = row?.version ?? 0;
  if (version > SCHEMA_VERSION) throw newerFormatError("The schema in PostgreSQL");
  return version;
}

/** Every transaction checks this, since a teammate may upgrade while we run. A newer schema makes it throw. */
export const isMigrated = async (sql: Sql): Promise<boolean> => (await versionOf(sql)) === SCHEMA_VERSION;

export const lockSchema = (sql: Sql): Promise<unknown> => sql("SELECT pg_advisory_xact_lock($1)", SCHEMA_LOCK);

/** `change` runs alone, and as the database's owner, so that what it creates is every teammate's. */
export async function changeSchema(sql: Sql, change: () => Promise<unknown>): Promise<void> {
  await lockSchema(sql);
  await sql(`SELECT set_config('role', pg_get_userbyid(datdba), true) FROM pg_database
    WHERE datname = current_database() AND pg_has_role(datdba, 'MEMBER')`);
  await change();
  await sql("SET LOCAL ROLE NONE");
}

export function migrate(sql: Sql): Promise<void> {
  return changeSchema(sql, async () => {
    const version = await versionOf(sql);
    if (version === 0) {
      // Creating the schema takes a right that the login may lack, if an administrator has made it for us.
      if ((await sql("SELECT FROM pg_namespace WHERE nspname = 'memento'")).length === 0)
        await sql("CREATE SCHEMA memento");
      await sql("CREATE TABLE memento.version (version integer NOT NULL); INSERT INTO memento.version VALUES (0)");
    }
    for (const migration of MIGRATIONS.slice(version)) await sql(migration);
    await sql("UPDATE memento.version SET version = $1", SCHEMA_VERSION);
  });
}
