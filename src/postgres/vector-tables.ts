import type { Context } from "../config/context.js";
import { VECTORS_FORMAT } from "../semantic/vector-store.js";
import { postgresError } from "./errors.js";
import { changeSchema, lockSchema } from "./schema.js";
import { digestOf, type Sql } from "./sql.js";

/* A space is one model's vectors of one vault, in a table and an HNSW graph that nothing else is in. */

const LEAST_PGVECTOR = "0.8";

export const tableOf = (space: number): string => `memento.vectors_${space}`;

/** A model may be named by a folder, which is nobody else's business. */
export const modelKey = ({ settings }: Context): string => digestOf(settings.semantic_model, VECTORS_FORMAT);

export async function vectorTablesOf(sql: Sql, vault: number): Promise<string[]> {
  return (await sql<{ id: number }>("SELECT id FROM memento.spaces WHERE vault = $1", vault)).map(({ id }) =>
    tableOf(id),
  );
}

export async function findSpace(sql: Sql, vault: number, model: string): Promise<number | undefined> {
  return (await sql<{ id: number }>("SELECT id FROM memento.spaces WHERE vault = $1 AND model = $2", vault, model))[0]
    ?.id;
}

export async function pgvectorVersion(sql: Sql): Promise<string | undefined> {
  return (await sql<{ extversion: string }>("SELECT extversion FROM pg_extension WHERE extname = 'vector'"))[0]
    ?.extversion;
}

/** The extension is installed if it is missing and the login may do so. */
export async function requirePgvector(sql: Sql): Promise<void> {
  if (!(await pgvectorVersion(sql))) {
    await lockSchema(sql);
    await sql("CREATE EXTENSION IF NOT EXISTS vector").catch(() => {
      throw postgresError("The database has no pgvector", "Have an administrator run `CREATE EXTENSION vector` in it.");
    });
  }
  const version = (await pgvectorVersion(sql)) ?? "";
  if (version.localeCompare(LEAST_PGVECTOR, "en", { numeric: true }) < 0)
    throw postgresError(`pgvector ${version} is too old`, `Upgrade it to ${LEAST_PGVECTOR} or later.`);
}

/** The vault's row must be locked. */
export async function openSpace(sql: Sql, vault: number, model: string, width: number): Promise<number> {
  const known = await findSpace(sql, vault, model);
  if (known) return known;
  await requirePgvector(sql);
  await sql("INSERT INTO memento.spaces (vault, model) VALUES ($1, $2)", vault, model);
  const space = (await findSpace(sql, vault, model)) as number;
  await changeSchema(sql, () =>
    sql(`CREATE TABLE ${tableOf(space)} (content integer, number integer, is_findable boolean NOT NULL,
      embedding halfvec(${width}) NOT NULL, passage text NOT NULL, PRIMARY KEY (content, number));
      ALTER TABLE ${tableOf(space)} ALTER embedding SET STORAGE PLAIN`),
  );
  return space;
}

export const hasGraph = async (sql: Sql, space: number): Promise<boolean> =>
  (await sql("SELECT FROM pg_indexes WHERE schemaname = 'memento' AND indexname = $1", `graph_${space}`)).length > 0;

/**
 * The graph is built after the first upload, which is many times faster than growing it row by row. Until then a search
 * reads every row.
 */
export async function buildGraph(sql: Sql, space: number): Promise<void> {
  // A parallel build wants that much shared memory, which a container often lacks.
  await sql(`SET LOCAL maintenance_work_mem = '512MB'; SET LOCAL max_parallel_maintenance_workers = 0;
    CREATE INDEX graph_${space} ON ${tableOf(space)} USING hnsw (embedding halfvec_cosine_ops) WHERE is_findable;
    ANALYZE ${tableOf(space)}`);
}
