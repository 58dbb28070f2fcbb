import type { Database } from "../core/sqlite.js";
import { type VectorRow, vectorsByPassage, ZERO } from "../semantic/vector-store.js";
import { keyOf } from "./cards.js";
import { lockVault } from "./copies.js";
import { asJson, batchesOf, type Sql } from "./sql.js";
import type { Upload } from "./upload-notes.js";
import { buildGraph, findSpace, hasGraph, modelKey, openSpace, tableOf } from "./vector-tables.js";

const BATCH_NOTES = 100;
/** The graph of more notes than this takes too long to build while someone waits. */
const QUICK_GRAPH_NOTES = 300;

interface Lacking {
  key: string;
  stamp: string;
  content: number;
}

async function filesWithoutVectors(sql: Sql, { context, copy }: Upload): Promise<Lacking[]> {
  const space = await findSpace(sql, copy.vault, modelKey(context));
  const lacks = space ? `NOT EXISTS (SELECT FROM ${tableOf(space)} WHERE content = files.content)` : "true";
  return sql(
    `SELECT key, stamp, content FROM memento.files WHERE copy = $1 AND content IS NOT NULL AND ${lacks}`,
    copy.id,
  );
}

/** A cosine does not depend on the scale, so the bytes go as they are, and a half float holds each exactly. */
function passagesIn(row: VectorRow, content: number) {
  return vectorsByPassage(row).map(([passage, { bytes }], number, all) => ({
    content,
    number,
    // As in the local table, a title alone leads to a note only if it has no text.
    is_findable: number > 0 || all.length === 1,
    embedding: Array.from(bytes, (byte) => byte - ZERO),
    passage,
  }));
}

async function addVectors(sql: Sql, { context, copy }: Upload, rows: ReturnType<typeof passagesIn>): Promise<void> {
  await lockVault(sql, copy.vault);
  const space = await openSpace(sql, copy.vault, modelKey(context), rows[0]?.embedding.length ?? 0);
  await sql(
    `INSERT INTO ${tableOf(space)} SELECT * FROM json_to_recordset($1)
       AS given (content integer, number integer, is_findable boolean, embedding halfvec, passage text)
     WHERE EXISTS (SELECT FROM memento.contents WHERE id = given.content) ON CONFLICT DO NOTHING`,
    asJson(rows.map((row) => ({ ...row, embedding: `[${row.embedding}]` }))),
  );
}

/** The vectors that `store` has and the server lacks are sent. The result says whether the upload finished. */
export async function uploadVectors(upload: Upload, store: Database): Promise<boolean> {
  const { context, server, copy, until, withinMs } = upload;
  const lacking = await server.write((sql) => filesWithoutVectors(sql, upload), withinMs);
  const embedded = lacking.length > 0 ? store.all<{ path: string }>("SELECT path FROM notes") : [];
  const paths = new Map(embedded.map(({ path }) => [keyOf(path), path]));
  let done = 0;
  for (const files of batchesOf(lacking, BATCH_NOTES)) {
    const rows = files.flatMap(({ key, stamp, content }) => {
      const row = store.get<VectorRow>("SELECT * FROM notes WHERE path = ? AND stamp = ?", paths.get(key) ?? "", stamp);
      return row ? passagesIn(row, content) : [];
    });
    if (rows.length > 0) await server.write((sql) => addVectors(sql, upload, rows), withinMs);
    done += files.length;
    if (lacking.length > BATCH_NOTES) upload.onProgress?.("Uploading vectors", done, lacking.length);
    if (done < lacking.length && Date.now() > until) return false;
  }
  return server.write(async (sql) => {
    const space = await findSpace(sql, copy.vault, modelKey(context));
    if (!space || (await hasGraph(sql, space))) return true;
    const notes = await sql("SELECT FROM memento.vaults WHERE id = $1 AND notes > $2", copy.vault, QUICK_GRAPH_NOTES);
    if (until < Infinity && notes.length > 0) return false;
    await lockVault(sql, copy.vault);
    if (!(await hasGraph(sql, space))) await buildGraph(sql, space);
    return true;
  }, withinMs);
}
