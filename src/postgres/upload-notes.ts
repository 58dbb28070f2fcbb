import type { Context } from "../config/context.js";
import { decodeText } from "../core/decode.js";
import { redact } from "../core/redact/redact.js";
import type { Database } from "../core/sqlite.js";
import { isUnchanged } from "../search/changes.js";
import type { NoteTerms } from "../search/postings.js";
import { withoutHiddenText } from "../vault/comments.js";
import { readNoteBytes } from "../vault/note-file.js";
import { cardOf, keyOf, type LocalFile, localFiles } from "./cards.js";
import { addContents, countAgain, releaseContents, rewriteTexts } from "./contents.js";
import { type Copy, lockVault } from "./copies.js";
import type { Server } from "./server.js";
import { asJson, batchesOf, digestOf, type Sql } from "./sql.js";

/** The batch size bounds the memory, and the time for which the vault's other writers wait. */
const BATCH = { notes: 250, chars: 8_000_000 };

/** An upload takes one copy to the server. */
export interface Upload {
  context: Context;
  server: Server;
  index: Database;
  copy: Copy;
  /** No batch starts after this time. */
  until: number;
  /** One transaction may take this long, if someone is waiting. */
  withinMs?: number;
  onProgress?(label: string, done: number, total: number): void;
}

/** A file that cannot be read stands for its name, as it does in the index. */
function markdownOf(vault: string, path: string): string {
  try {
    return withoutHiddenText(redact(decodeText(readNoteBytes(vault, path))));
  } catch {
    return "";
  }
}

/** The result is undefined for a file that has changed since it was indexed. */
function rowOf({ context: { vault }, index }: Upload, file: LocalFile) {
  const markdown = markdownOf(vault, file.path);
  const terms = index.get<NoteTerms>("SELECT titles, labels, body FROM note_terms WHERE note = ?", file.id);
  const card = cardOf(index, file);
  if (!terms || !card || !isUnchanged(vault, file.path, file.stamp)) return undefined;
  const { key, stamp, signature, successor, links } = file;
  const digest = digestOf(key, terms, markdown);
  return {
    content: { ...terms, digest, markdown },
    file: { key, stamp, signature, digest, card, successor: successor && keyOf(successor), links: links.map(keyOf) },
  };
}

type Row = NonNullable<ReturnType<typeof rowOf>>;

/** `rows` replace the files that `keys` names. A file that `forget` has just withdrawn stays so. */
async function replaceFiles(sql: Sql, { id, vault }: Copy, keys: string[], rows: Row[]): Promise<void> {
  await lockVault(sql, vault);
  await sql("UPDATE memento.copies SET revision = NULL, vectors_revision = NULL WHERE id = $1", id);
  const old = await sql<{ key: string; stamp: string; content: number | null }>(
    "SELECT key, stamp, content FROM memento.files WHERE copy = $1 AND key = ANY($2)",
    ...[id, keys],
  );
  const withdrawn = new Map(old.filter(({ content }) => content === null).map(({ key, stamp }) => [key, stamp]));
  const staying = new Set(rows.flatMap(({ file }) => (withdrawn.get(file.key) === file.stamp ? file.key : [])));
  const added = rows.filter(({ file }) => !staying.has(file.key));
  await sql(
    "DELETE FROM memento.files WHERE copy = $1 AND key = ANY($2)",
    id,
    keys.filter((key) => !staying.has(key)),
  );
  await addContents(
    sql,
    vault,
    added.map(({ content }) => content),
  );
  await sql(
    `INSERT INTO memento.files SELECT $1, key, stamp, signature,
       (SELECT id FROM memento.contents WHERE vault = $2 AND digest = given.digest), card ->> 'project', card, successor, links
     FROM json_to_recordset($3) AS given (key text, stamp text, signature text, digest text, card json, successor text, links text[])`,
    ...[id, vault, asJson(added.map(({ file }) => file))],
  );
  await releaseContents(sql, vault, old);
}

/**
 * Only files that differ from the server's are sent, except in a rebuild. The result says whether the two sides match
 * afterwards.
 */
export async function uploadNotes(upload: Upload, isRebuild: boolean): Promise<boolean> {
  const { server, index, copy, until, withinMs } = upload;
  const stored = await server.write(
    (sql) =>
      sql<{ key: string; stamp: string; signature: string | null }>(
        "SELECT key, stamp, signature FROM memento.files WHERE copy = $1",
        copy.id,
      ),
    withinMs,
  );
  const gone = new Map(stored.map((file) => [file.key, file]));
  const changed = localFiles(index).filter(({ key, stamp, signature }) => {
    const known = gone.get(key);
    gone.delete(key);
    return known?.signature === null ? known.stamp !== stamp : isRebuild || known?.signature !== signature;
  });
  const send = (keys: string[], rows: Row[]) =>
    server.write(async (sql) => {
      await replaceFiles(sql, copy, keys, rows);
      if (isRebuild)
        await rewriteTexts(
          sql,
          copy.vault,
          rows.map(({ content }) => content),
        );
    }, withinMs);
  for (const keys of batchesOf([...gone.keys()], BATCH.notes)) {
    if (Date.now() > until) return false;
    await send(keys, []);
  }

  let [rows, chars, isWhole] = [[] as Row[], 0, true];
  for (const [at, file] of changed.entries()) {
    const row = rowOf(upload, file);
    if (row) rows.push(row);
    else isWhole = false;
    chars += row?.content.markdown.length ?? 0;
    const isLast = at === changed.length - 1;
    if (!isLast && rows.length < BATCH.notes && chars < BATCH.chars) continue;
    await send(
      rows.map((each) => each.file.key),
      rows,
    );
    [rows, chars] = [[], 0];
    if (changed.length > BATCH.notes) upload.onProgress?.("Uploading notes", at + 1, changed.length);
    if (!isLast && Date.now() > until) return false;
  }
  if (isRebuild) await server.write((sql) => lockVault(sql, copy.vault).then(() => countAgain(sql, copy.vault)));
  // Otherwise queries are slow, and badly planned, until the server's own vacuum comes round.
  if (changed.length > BATCH.notes) await server.write(settle, withinMs);
  return isWhole;
}

const settle = (sql: Sql): Promise<unknown> =>
  sql(`SELECT gin_clean_pending_list('memento.contents_by_token');
    ANALYZE (SKIP_LOCKED) memento.contents (id, vault, digest), memento.files (copy, key, content), memento.texts (content)`);
