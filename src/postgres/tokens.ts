import { distinctTerms, type Frequency, headToken, type NoteTerms } from "../search/postings.js";
import { formsAmong, inflectedWords, MOST_TERMS_A_BEGINNING } from "../search/word-forms.js";
import type { Sql } from "./sql.js";

/*
 * The full-text index holds our own terms, so a note matches on the server as it does here. Each token starts with its
 * vault's id, which gives every vault its own lists and its own counts.
 */

/** A tsvector holds a megabyte. */
const MOST_BYTES = 900_000;

const labelToken = (term: string): string => `=${term}`;

export const inVault = (vault: number, token: string): string => `${vault}:${token}`;

export const asTsquery = (token: string): string => `'${token.replace(/['\\]/g, "\\$&")}'`;

export function tokensOf(vault: number, terms: NoteTerms): string[] {
  const { all, head, label } = distinctTerms(terms);
  let left = MOST_BYTES;
  return [...new Set([...[...label].map(labelToken), ...[...head].map(headToken), ...head, ...all])]
    .map((token) => inVault(vault, token))
    .filter((token) => {
      left -= Buffer.byteLength(token) + 4;
      return left >= 0;
    });
}

/**
 * The result lists the vault's terms that are other forms of the words of `text`, as `formsIn` finds them in the local
 * index.
 */
export async function fetchForms(sql: Sql, vault: number, text: string): Promise<string[]> {
  const words = inflectedWords(text);
  if (words.length === 0) return [];
  const rows = await sql<{ token: string }>(
    `SELECT DISTINCT token FROM unnest($1::text[]) AS beginning, LATERAL (
       SELECT token FROM memento.frequencies WHERE token >= beginning AND token < beginning || $2 AND token !~ ':.*[0-9]'
       ORDER BY token LIMIT ${MOST_TERMS_A_BEGINNING}) AS found`,
    words.flatMap(({ beginnings }) => beginnings.map((beginning) => inVault(vault, beginning))),
    "\uffff",
  );
  const terms = rows.map(({ token }) => token.slice(inVault(vault, "").length));
  return words.flatMap((word) => formsAmong(word, terms));
}

/** This does for the server what `frequenciesOf` does for the local index. */
export async function fetchFrequencies(
  sql: Sql,
  vault: number,
  terms: Iterable<string>,
): Promise<[string, Frequency][]> {
  const count = (prefix: string): string =>
    `coalesce((SELECT notes FROM memento.frequencies WHERE token = ${prefix} || term), 0)`;
  const rows = await sql<Frequency & { term: string }>(
    `SELECT term, ${count("$2")} AS notes, ${count("$3")} AS heads, ${count("$4")} AS labels FROM unnest($1::text[]) AS term`,
    [...new Set(terms)],
    ...["", headToken(""), labelToken("")].map((prefix) => inVault(vault, prefix)),
  );
  return rows.filter(({ notes }) => notes > 0).map(({ term, ...frequency }) => [term, frequency]);
}
