import { type NoteTerms, splitTerms } from "../search/postings.js";
import { asJson, type Sql } from "./sql.js";
import { inVault, tokensOf } from "./tokens.js";
import { vectorTablesOf } from "./vector-tables.js";

/* The vault's row must be locked. Its counts change in the same statement as what they count. */

export interface Content extends NoteTerms {
  digest: string;
  markdown: string;
}

const recount = (sign: "+" | "-"): string => `
  totals AS (UPDATE memento.vaults SET notes = notes ${sign} (SELECT count(*) FROM changed),
    length = length ${sign} (SELECT coalesce(sum(length), 0) FROM changed) WHERE id = $1),
  counted AS (INSERT INTO memento.frequencies AS known
    SELECT token, ${sign}count(*) FROM changed, unnest(tsvector_to_array(tokens)) AS token GROUP BY token
    ON CONFLICT (token) DO UPDATE SET notes = known.notes + excluded.notes RETURNING token, notes)`;

export async function addContents(sql: Sql, vault: number, contents: Content[]): Promise<void> {
  const digests = contents.map(({ digest }) => digest);
  const present = await sql(
    "SELECT digest FROM memento.contents WHERE vault = $1 AND digest = ANY($2)",
    vault,
    digests,
  );
  const known = new Set(present.map(({ digest }) => digest));
  const rows = contents
    .filter(({ digest }) => !known.has(digest))
    .map((content) => ({
      ...content,
      length: splitTerms(content.body).length,
      tokens: tokensOf(vault, content).join(" "),
    }));
  if (rows.length === 0) return;
  await sql(
    `WITH given AS (SELECT * FROM json_to_recordset($2)
       AS (digest text, length integer, tokens text, titles text, labels text, body text, markdown text)),
     changed AS (INSERT INTO memento.contents (vault, digest, length, tokens)
       SELECT $1, digest, length, array_to_tsvector(string_to_array(tokens, ' ')) FROM given RETURNING *),
     ${recount("+")}
     INSERT INTO memento.texts SELECT id, titles, labels, body, markdown FROM changed JOIN given USING (digest)`,
    vault,
    asJson(rows),
  );
}

/** The contents of `files` that no copy holds any more are removed, with their terms and vectors. */
export async function releaseContents(sql: Sql, vault: number, files: { content: number | null }[]): Promise<void> {
  const wanted = files.flatMap(({ content }) => content ?? []);
  if (wanted.length === 0) return;
  const [gone] = await sql<{ ids: number[]; tokens: string[] }>(
    `WITH changed AS (DELETE FROM memento.contents WHERE id = ANY($2)
       AND NOT EXISTS (SELECT FROM memento.files WHERE content = contents.id) RETURNING *),
     ${recount("-")}
     SELECT ARRAY(SELECT id FROM changed) AS ids, ARRAY(SELECT token FROM counted WHERE notes <= 0) AS tokens`,
    vault,
    wanted,
  );
  await sql("DELETE FROM memento.frequencies WHERE token = ANY($1)", gone?.tokens);
  for (const table of await vectorTablesOf(sql, vault))
    await sql(`DELETE FROM ${table} WHERE content = ANY($1)`, gone?.ids);
}

/** A rebuild rewrites the texts, since it trusts nothing that is there. */
export async function rewriteTexts(sql: Sql, vault: number, contents: Content[]): Promise<void> {
  await sql(
    `INSERT INTO memento.texts SELECT id, titles, labels, body, markdown
     FROM json_to_recordset($2) AS given (digest text, titles text, labels text, body text, markdown text)
     JOIN memento.contents ON vault = $1 AND contents.digest = given.digest
     ON CONFLICT (content) DO UPDATE SET (titles, labels, body, markdown) = (excluded.titles, excluded.labels, excluded.body, excluded.markdown)
     WHERE texts IS DISTINCT FROM excluded`,
    vault,
    asJson(contents),
  );
}

export async function countAgain(sql: Sql, vault: number): Promise<void> {
  await sql("DELETE FROM memento.frequencies WHERE starts_with(token, $1)", inVault(vault, ""));
  await sql("UPDATE memento.vaults SET notes = 0, length = 0 WHERE id = $1", vault);
  await sql(
    `WITH changed AS (SELECT length, tokens FROM memento.contents WHERE vault = $1), ${recount("+")} SELECT`,
    vault,
  );
}
