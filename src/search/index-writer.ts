import { posix } from "node:path";
import type { Context } from "../config/context.js";
import type { Database } from "../core/sqlite.js";
import { dropWatchLists } from "../queue/recall-files.js";
import { possibleOriginals } from "../vault/conflict-copies.js";
import { isUnreviewed } from "../vault/note.js";
import { idOf } from "../vault/paths.js";
import type { Changes } from "./changes.js";
import { entryReader, type IndexEntry } from "./index-entry.js";
import { isUnwritable } from "./index-file.js";
import { linkName, markSuccessors, resolveLinks } from "./link-graph.js";
import {
  distinctTerms,
  type Frequency,
  headToken,
  type NoteTerms,
  projectToken,
  SIZE_CLASSES,
  sizeClassOf,
  splitTerms,
} from "./postings.js";

/** The batch size bounds the memory, and the time for which another writer has to wait. */
const BATCH = { notes: 2000, termChars: 4_000_000 };

/** A batch holds one transaction's changes. */
class Batch {
  private readonly frequencies = new Map<string, Frequency>();
  private readonly names = new Set<string>();
  private notes = 0;
  private length = 0;

  constructor(private readonly database: Database) {}

  /** The result is the slot that the note had, which is its id without the size class. */
  remove(path: string): number | undefined {
    const { database } = this;
    const old = database.get<NoteTerms & { id: number; project: string | null }>(
      "SELECT id, project, titles, labels, body FROM notes JOIN note_terms ON note = id WHERE path = ?",
      path,
    );
    if (!old) return undefined;
    const tokens = this.tally(old, old.project, -1);
    database.run("INSERT INTO postings (postings, rowid, terms) VALUES ('delete', ?, ?)", old.id, tokens);
    for (const { name } of database.all<{ name: string }>("SELECT name FROM names WHERE note = ?", old.id)) {
      this.names.add(name);
    }
    for (const table of ["note_terms", "names", "files", "triggers"])
      database.run(`DELETE FROM ${table} WHERE note = ?`, old.id);
    database.run("DELETE FROM links WHERE source_note = ?", old.id);
    database.run("DELETE FROM notes WHERE id = ?", old.id);
    return Math.floor(old.id / SIZE_CLASSES);
  }

  put(entry: IndexEntry): void {
    const { database } = this;
    const { path, terms } = entry;
    const slot = this.remove(path) ?? this.nextSlot();
    const lengthBefore = this.length;
    const tokens = this.tally(terms, entry.project, 1);
    const id = slot * SIZE_CLASSES + sizeClassOf(this.length - lengthBefore);
    database.run(
      "INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
      ...[id, path, entry.stamp, entry.role, entry.title, path.slice(0, Math.max(0, path.lastIndexOf("/")))],
      ...[entry.type, entry.source, entry.project, entry.branch, entry.certainty, entry.sessionId].map(orNull),
      ...[entry.created, entry.modified, JSON.stringify(entry.tags), JSON.stringify(entry.aliases)],
      ...[entry.preview, orNull(entry.problem), orNull(entry.redactedPath)],
      ...[entry.doubts.join("; ") || null, entry.conflictsWith.join(", ") || null, Number(isUnreviewed(entry))],
      entry.feedback.length > 0 ? JSON.stringify(entry.feedback) : null,
      orNull(entry.notOn),
      orNull(entry.importedFrom),
    );
    database.run("INSERT INTO note_terms VALUES (?, ?, ?, ?)", id, terms.titles, terms.labels, terms.body);
    database.run("INSERT INTO postings (rowid, terms) VALUES (?, ?)", id, tokens);
    for (const [position, name] of [path, entry.title, ...entry.aliases].map(linkName).entries()) {
      database.run("INSERT OR IGNORE INTO names VALUES (?, ?, ?)", name, id, Number(position === 0));
      this.names.add(name);
    }
    const relations = [entry.supersedes, entry.supersededBy ? [entry.supersededBy] : [], entry.conflictsWith];
    for (const written of new Set([...entry.links, ...relations.flat()])) {
      const [name, flags] = [linkName(written), relations.map((targets) => Number(targets.includes(written)))];
      database.run("INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, NULL)", id, written, name, ...flags);
      this.names.add(name);
    }
    for (const file of entry.files) {
      database.run("INSERT OR IGNORE INTO files VALUES (?, ?)", posix.normalize(file).replace(/\/$/, ""), id);
    }
    const { always, onCommand: command, onEdit: edit, onError: error } = entry.triggers;
    for (const [kind, patterns] of Object.entries({ always: always ? [""] : [], command, edit, error }))
      for (const pattern of patterns)
        database.run("INSERT OR IGNORE INTO triggers VALUES (?, ?, ?, ?)", entry.project ?? "", kind, id, pattern);
  }

  finish(): void {
    const { database } = this;
    for (const [term, { notes, heads, labels }] of this.frequencies) {
      if (notes === 0 && heads === 0 && labels === 0) continue;
      database.run(
        `INSERT INTO terms VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
         SET notes = notes + excluded.notes, heads = heads + excluded.heads, labels = labels + excluded.labels`,
        ...[term, notes, heads, labels],
      );
      if (notes < 0) database.run("DELETE FROM terms WHERE term = ? AND notes <= 0", term);
    }
    database.run("UPDATE summary SET notes = notes + ?, length = length + ?", this.notes, this.length);
    database.run("UPDATE summary SET revision = hex(randomblob(8))");
    resolveLinks(database, this.names);
    markSuccessors(database);
  }

  private nextSlot(): number {
    const last = this.database.get<{ id: number | null }>("SELECT max(id) AS id FROM notes")?.id ?? 0;
    return Math.floor(last / SIZE_CLASSES) + 1;
  }

  /** The note is added to the counts or taken from them, and its tokens are returned. */
  private tally(terms: NoteTerms, project: string | null | undefined, sign: 1 | -1): string {
    const { all, head, label } = distinctTerms(terms);
    all.add(projectToken(project));
    for (const term of all) {
      const frequency = this.frequencies.get(term) ?? { notes: 0, heads: 0, labels: 0 };
      frequency.notes += sign;
      if (head.has(term)) frequency.heads += sign;
      if (label.has(term)) frequency.labels += sign;
      this.frequencies.set(term, frequency);
    }
    this.notes += sign;
    this.length += sign * splitTerms(terms.body).length;
    return [...all, ...[...head].map(headToken)].join(" ");
  }
}

const orNull = <T>(value: T | undefined): T | null => value ?? null;

/** Whether "Plan 2" is a conflict copy depends on "Plan", so it is read again whenever that changes. */
function possibleCopies(database: Database, paths: string[]): string[] {
  const namedAfter = "SELECT path FROM notes WHERE path > ?1 || ' ' AND path < ?1 || '.'";
  return paths.flatMap((original) =>
    database
      .all<{ path: string }>(namedAfter, idOf(original))
      .flatMap(({ path }) => (possibleOriginals(path).includes(original) ? path : [])),
  );
}

/** Each batch leaves a whole index, so a writer that is killed loses only its last one, and two may run at once. */
export function applyChanges(database: Database, context: Context, { written, removed }: Changes): void {
  const readEntry = entryReader(context);
  let entries: IndexEntry[] = [];
  let gone = [...removed];
  let termChars = 0;
  const commit = (): void => {
    if (entries.length + gone.length === 0) return;
    database.transaction(() => {
      const batch = new Batch(database);
      for (const path of gone) batch.remove(path);
      for (const entry of entries) batch.put(entry);
      batch.finish();
    });
    [entries, gone, termChars] = [[], [], 0];
    try {
      dropWatchLists(context.folders);
    } catch (error) {
      // An agent's sandbox may forbid this. The next prompt renews the list in any case.
      if (!isUnwritable(error)) throw error;
    }
  };
  for (const path of new Set([...possibleCopies(database, [...written, ...removed]), ...written])) {
    const entry = readEntry(path);
    if (entry) entries.push(entry);
    else gone.push(path);
    termChars += entry?.terms.body.length ?? 0;
    if (entries.length >= BATCH.notes || termChars >= BATCH.termChars) commit();
  }
  commit();
  // After a large change, one merged list for each term halves the time of a query.
  if (written.length + removed.length >= BATCH.notes / 4) {
    database.exec("INSERT INTO postings (postings) VALUES ('optimize')");
  }
}
