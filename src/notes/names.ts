import { isAbsolute, posix, relative } from "node:path";
import { MementoError } from "../core/errors.js";
import { realPath } from "../core/files.js";
import { nearestSpelling } from "../core/spelling.js";
import type { Database } from "../core/sqlite.js";
import { cut, oneLine } from "../core/text.js";
import { isConflictCopy } from "../search/note-role.js";
import { isCopyByName, possibleOriginals } from "../vault/conflict-copies.js";
import { linkTarget } from "../vault/links.js";
import { idOf, resolveInVault, shortName, stemOf, titleKey } from "../vault/paths.js";

const LISTED_CANDIDATES = 10;
/** Comparing spellings takes time in proportion to their length. */
const SUGGESTED_FOR_CHARS = 200;

export interface NamedNote {
  path: string;
  title: string;
  aliases: string[];
  /** Recall gives the note this name when its path holds a secret. */
  redactedPath?: string | null;
  isWithheld?: number;
}

export function indexedNames(database: Database): NamedNote[] {
  const found = database.get<{ notes: string }>(
    `SELECT json_group_array(json_object(
       'path', path, 'title', title, 'aliases', json(aliases), 'redactedPath', redacted_path,
       'isWithheld', role = 'withheld')) AS notes FROM notes`,
  );
  return JSON.parse(found?.notes ?? "[]");
}

/** The result is the reference as the vault would spell it. A path that leads out of the vault is refused. */
export function inVaultTerms(vault: string, reference: string): string {
  const text = /^!?\[\[.*\]\]$/.test(reference) ? linkTarget(reference) : reference;
  if (/^\.\.?\//.test(text)) {
    resolveInVault(vault, text);
    return posix.normalize(text);
  }
  const inside = isAbsolute(text) ? relative(realPath(vault), realPath(text)) : text;
  // A title may open with a slash.
  return inside.startsWith("../") ? text : inside;
}

/** The most exact way comes first. The first way that fits any note decides. */
function waysToName(reference: string): ((note: NamedNote) => boolean)[] {
  const [id, title] = [titleKey(idOf(reference)), titleKey(reference)];
  return [
    ({ path }) => path === reference || idOf(path) === reference,
    ({ path, redactedPath }) => titleKey(idOf(path)) === id || idOf(redactedPath ?? path) === idOf(reference),
    ({ path }) => titleKey(idOf(path)).endsWith(`/${id}`),
    (note) => titleKey(note.title) === title && !isConflictCopy(note.path),
    ({ path, aliases }) => aliases.some((alias) => titleKey(alias) === title) && !isConflictCopy(path),
    ({ path }) => reference.length === 5 && shortName(path) === reference,
  ];
}

function nearest(reference: string, notes: NamedNote[]): string | undefined {
  const wanted = titleKey(idOf(reference));
  if (wanted === "" || wanted.length > SUGGESTED_FOR_CHARS) return undefined;
  const paths = new Map(
    notes.flatMap(({ path, title }) =>
      [title, stemOf(path), idOf(path)].map((name) => [titleKey(name), path] as const),
    ),
  );
  const names = [...paths.keys()];
  const words = wanted.split(/[\s/-]+/);
  const holdingIt = names.filter((name) => words.every((word) => name.includes(word)));
  return paths.get(nearestSpelling(wanted, names) ?? holdingIt.sort((a, b) => a.length - b.length)[0] ?? "");
}

/** A sync tool's copy has the title of its note, which must not make that title ambiguous. */
function withoutCopies<Note extends NamedNote>(found: Note[]): Note[] {
  const paths = new Set(found.map(({ path }) => path));
  const originals = found.filter(
    ({ path, isWithheld }) =>
      !isWithheld || !(isCopyByName(path) || possibleOriginals(path).some((other) => paths.has(other))),
  );
  return originals.length > 0 ? originals : found;
}

/** The result holds the notes that `reference` names in the most exact way that fits any. */
export function notesCalled<Note extends NamedNote>(reference: string, notes: Note[]): Note[] {
  for (const fits of waysToName(reference)) {
    const found = notes.filter(fits);
    if (found.length > 0) return withoutCopies(found);
  }
  return [];
}

const shown = (reference: string): string => `"${cut(oneLine(reference), 200)}"`;

export function ambiguous(reference: string, paths: string[]): MementoError {
  const ids = paths.map((path) => oneLine(idOf(path))).sort();
  const more = ids.length > LISTED_CANDIDATES ? `, and ${ids.length - LISTED_CANDIDATES} more` : "";
  const listed = ids.slice(0, LISTED_CANDIDATES).join(", ") + more;
  return new MementoError(
    "bad-input",
    `${shown(reference)} fits ${ids.length} notes: ${listed}`,
    "Name one by its path.",
  );
}

export function notFound(
  reference: string,
  notes: NamedNote[],
  missing = { what: "note", hint: "Find it with `memento search`." },
): MementoError {
  const suggestion = nearest(reference, notes);
  const hint = suggestion ? `Did you mean ${oneLine(idOf(suggestion))}?` : missing.hint;
  return new MementoError("not-found", `No ${missing.what} is called ${shown(reference)}`, hint);
}

/** `reference` is an id, a path, a file name, a title or an alias, and must name exactly one note. */
export function chooseNote<Note extends NamedNote>(
  reference: string,
  notes: Note[],
  missing?: { what: string; hint: string },
): Note {
  const found = notesCalled(reference, notes);
  if (found.length > 1)
    throw ambiguous(
      reference,
      found.map(({ path }) => path),
    );
  if (!found[0]) throw notFound(reference, notes, missing);
  return found[0];
}
