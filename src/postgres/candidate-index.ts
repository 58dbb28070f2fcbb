import type { Context } from "../config/context.js";
import { REDACTED } from "../core/redact/span.js";
import type { Database } from "../core/sqlite.js";
import type { NoteFilter } from "../search/candidates.js";
import { openInMemory } from "../search/index-file.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import { distinctTerms, headToken, SIZE_CLASSES, sizeClassOf, splitTerms } from "../search/postings.js";
import { Comparison, type Vectors } from "../semantic/vector-table.js";
import { CARD_FIELDS, type Card, keyOf } from "./cards.js";
import type { ServerCandidates } from "./server-candidates.js";

const field = (name: string): string => `value ->> '${name}' AS ${name}`;

/** The result holds the positions of the cards that pass the filter. Any database will do. */
export function filterCards(database: Database, cards: Card[], { where, values }: NoteFilter): Set<number> {
  const rows = database.all<{ place: number }>(
    `SELECT place FROM (SELECT key AS place, ${CARD_FIELDS.map(field)} FROM json_each(?)) AS notes WHERE (${where})`,
    ...[JSON.stringify(cards), ...values],
  );
  return new Set(rows.map(({ place }) => place));
}

const INSERT_NOTE = `INSERT INTO notes (id, stamp, redacted_path, successor, aliases, ${CARD_FIELDS})
  VALUES (?, ?, ?, ?, '[]', ${CARD_FIELDS.map(() => "?")})`;

/** A mention is a note that is only referred to. It has no terms, so nothing finds it. */
function addMention(index: Database, id: number, path: string, project: string | null): void {
  index.run(
    `INSERT OR IGNORE INTO notes (id, path, project, stamp, role, title, folder, created, modified, tags, aliases, preview, unreviewed)
     VALUES (?, ?, ?, '', 'structure', '', '', 0, 0, '[]', '[]', '', 0)`,
    ...[id, path, project],
  );
}

/** `paths` has the local paths, by key, of the notes whose own are redacted on the server. */
function fill(
  index: Database,
  { notes, length, project, frequencies, found }: ServerCandidates,
  paths: Map<string, string>,
): void {
  index.run("UPDATE summary SET notes = ?, length = ?", notes, length);
  for (const [term, { notes, heads, labels }] of frequencies)
    index.run("INSERT OR IGNORE INTO terms VALUES (?, ?, ?, ?)", term, notes, heads, labels);
  const ids = new Map(
    found.map(({ key, body }, at) => [key, (at + 1) * SIZE_CLASSES + sizeClassOf(splitTerms(body).length)]),
  );
  const idOf = (key: string): number =>
    ids.get(key) ?? (ids.set(key, (ids.size + 1) * SIZE_CLASSES).get(key) as number);
  const taken = new Set<string>();
  for (const note of found) {
    const { key, stamp, card, successor, titles, labels, body } = note;
    const path = paths.get(key) ?? card.path;
    // Two paths may be redacted alike.
    if (taken.has(path)) continue;
    taken.add(path);
    const values = CARD_FIELDS.map((name) => (name === "path" ? path : (card[name] ?? null)));
    index.run(INSERT_NOTE, idOf(key), stamp, card.path, successor && idOf(successor), ...values);
    index.run("INSERT INTO note_terms VALUES (?, ?, ?, ?)", idOf(key), titles, labels, body);
    const { all, head } = distinctTerms(note);
    index.run(
      "INSERT INTO postings (rowid, terms) VALUES (?, ?)",
      idOf(key),
      [...all, ...[...head].map(headToken)].join(" "),
    );
  }
  const link = (from: string, to: string) =>
    index.run("INSERT INTO links (source_note, written, name, target) VALUES (?, '', '', ?)", idOf(from), idOf(to));
  for (const { key, links, backlinks } of found) {
    for (const [other, path] of [...(links ?? []), ...(backlinks ?? [])])
      addMention(index, idOf(other), paths.get(other) ?? path, null);
    for (const [target] of links ?? []) link(key, target);
    for (const [source] of backlinks ?? []) if (!found.some((note) => note.key === source)) link(source, key);
  }
  if (project) addMention(index, 0, "", project);
}

function vectorsOf({ found }: ServerCandidates, paths: Map<string, string>): Vectors {
  const notes = new Map(found.map((note) => [paths.get(note.key) ?? note.card.path, note]));
  const cosines: number[] = [];
  const entries = [...notes].flatMap(([path, { stamp, cosines: own }]) =>
    own ? [[path, { path, stamp, first: cosines.push(...own) - own.length, count: own.length }] as const] : [],
  );
  return {
    compare: async () => new Comparison(new Map(entries), Float32Array.from(cosines)),
    passages: (path) => notes.get(path)?.passages ?? [],
  };
}

/** This index lives in memory, and holds only what PostgreSQL found for one query. */
export interface CandidateIndex extends IndexedVault {
  candidates: ServerCandidates;
  vectors?: Vectors;
}

/**
 * The candidates become an indexed vault, which replaces `local` if the vault is on this machine. The caller must close
 * its database.
 */
export function indexCandidates(context: Context, candidates: ServerCandidates, local?: IndexedVault): CandidateIndex {
  const hasRedacted = candidates.found.some((note) =>
    [[note.key, note.card.path], ...(note.links ?? []), ...(note.backlinks ?? [])].some(([, path]) =>
      path?.includes(REDACTED),
    ),
  );
  const redacted = hasRedacted
    ? local?.database.all<{ path: string }>("SELECT path FROM notes WHERE redacted_path IS NOT NULL")
    : [];
  const paths = new Map(redacted?.map(({ path }) => [keyOf(path), path]));
  const database = openInMemory(context);
  database.transaction(() => fill(database, candidates, paths));
  return {
    vault: candidates.vault,
    isExtra: local?.isExtra ?? true,
    database,
    candidates,
    vectors: vectorsOf(candidates, paths),
  };
}

/** `use` runs on the indexed vaults. Each set of candidates takes its vault's place, or comes after them all. */
export async function withServerCandidates<T>(
  context: Context,
  indexedVaults: IndexedVault[],
  serverCandidates: ServerCandidates[],
  use: (indexedVaults: IndexedVault[]) => T | Promise<T>,
): Promise<T> {
  const byVault = new Map(indexedVaults.map((indexed) => [indexed.vault, indexed]));
  const opened = serverCandidates.map((candidates) =>
    indexCandidates(context, candidates, byVault.get(candidates.vault)),
  );
  for (const indexed of opened) byVault.set(indexed.vault, indexed);
  try {
    return await use([...byVault.values()]);
  } finally {
    for (const { database } of opened) database.close();
  }
}
