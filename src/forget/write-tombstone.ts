import { randomUUID } from "node:crypto";
import type { Context } from "../config/context.js";
import { localDay } from "../core/time.js";
import { asKnownNote, drawnFrom } from "../habits/habit-note.js";
import { quotesOf } from "../vault/note-text.js";
import { readOpenItems } from "../vault/open-items.js";
import { homePathOf } from "../vault/paths.js";
import { hashText, lettersOf, markOf, marksOf } from "../vault/text-marks.js";
import {
  formatTombstone,
  idHash,
  type NoteMarks,
  nameHash,
  type Tombstone,
  tombstonePath,
} from "../vault/tombstones.js";
import { writeVault } from "../vault/writer.js";
import { earlierWordings, MARKED_SENTENCES, originOf, placeOf, sentencesIn } from "./note-marks.js";
import type { RemainingNotes } from "./remaining-notes.js";
import type { VaultFile } from "./vault-files.js";

/** A shorter title, such as "Redis", is also a word that other notes may rightly use. */
const PHRASE = { words: 3, bytes: 15 };

export function emptyTombstone(kind: Tombstone["kind"], time: number): Tombstone {
  const id = `${localDay(time)}-${randomUUID()}`;
  return { id, kind, time, notes: [], sessions: [], turns: [], touched: [], project: [], passages: [], phrases: [] };
}

function isPhrase(title: string): boolean {
  const isUnspaced = !/[ -~]/.test(lettersOf(title));
  const words = title.split(/[\s-]+/).length;
  return Buffer.byteLength(lettersOf(title)) >= PHRASE.bytes && (isUnspaced || words >= PHRASE.words);
}

function marksOfNote(note: VaultFile, survivors: RemainingNotes): NoteMarks {
  return {
    name: nameHash(homePathOf(note.path)),
    place: placeOf(note.path),
    title: survivors.hasTitle(note.title) ? undefined : markOf(note.title),
    origin: originOf(note),
    session: note.sessionId && idHash(note.sessionId),
    sentences: marksOf(survivors.onlyIn(note, sentencesIn(note)).slice(0, MARKED_SENTENCES)),
    quotes: marksOf(survivors.onlyIn(note, quotesOf(note.body))),
    text: hashText(note.text),
    sources: note.synthesizedFrom.map(nameHash),
  };
}

/** These marks end the links to a file and its name in the logs, and no note is recognised by them. */
export const nameMarks = (path: string): NoteMarks => ({
  name: nameHash(homePathOf(path)),
  place: "",
  text: "",
  sentences: [],
  quotes: [],
  sources: [],
});

/** A habit that goes with a session is known by that session. More marks would also fit it once it is learned again. */
function marksOfSessionNote(note: VaultFile, survivors: RemainingNotes): NoteMarks {
  const { isHabit, isDropped, triggers } = asKnownNote(note.path, note.text);
  const marks = marksOfNote(note, survivors);
  if (!isHabit || isDropped || !triggers.always) return marks;
  return { ...(drawnFrom(note.text).length > 0 ? nameMarks(note.path) : marks), mayReturn: true };
}

export function withNotes(tombstone: Tombstone, gone: VaultFile[], survivors: RemainingNotes): Tombstone {
  const marksFor = tombstone.kind === "note" ? marksOfNote : marksOfSessionNote;
  // A session's list of open work also holds other sessions' items, so it goes only once it has lost every line.
  const isList = ({ text }: VaultFile): boolean => tombstone.kind === "session" && readOpenItems(text) !== undefined;
  const titles = gone
    .flatMap((note) => (isList(note) ? [] : [note, ...earlierWordings(note)]))
    .map(({ title }) => title)
    .filter((title) => isPhrase(title) && !survivors.hasInTitle(title));
  return {
    ...tombstone,
    notes: [
      ...tombstone.notes,
      ...gone.map((note) => (isList(note) ? nameMarks(note.path) : marksFor(note, survivors))),
    ],
    phrases: [...new Set([...tombstone.phrases, ...marksOf(titles)])],
  };
}

export const subjectOf = (tombstones: Tombstone[]): string =>
  tombstones[0] && tombstones.every(({ kind }) => kind === tombstones[0]?.kind)
    ? `Forget a ${tombstones[0].kind}`
    : "Forget what the tombstones name";

/** A project can have more notes than one file of the vault has room for. */
const NOTES_A_FILE = 2000;
const TURNS_A_FILE = 50_000;

function inFiles(whole: Tombstone): Tombstone[] {
  const count = Math.ceil(Math.max(1, whole.notes.length / NOTES_A_FILE, whole.turns.length / TURNS_A_FILE));
  return Array.from({ length: count }, (_, at) => ({
    ...(at === 0 ? whole : emptyTombstone(whole.kind, whole.time)),
    notes: whole.notes.slice(at * NOTES_A_FILE, (at + 1) * NOTES_A_FILE),
    turns: whole.turns.slice(at * TURNS_A_FILE, (at + 1) * TURNS_A_FILE),
  }));
}

/**
 * This is the point of no return: from here on, any run applies the tombstone. The result is the tombstone as it was
 * stored.
 */
export function writeTombstone(context: Context, tombstone: Tombstone): Promise<Tombstone[]> {
  return writeVault(context, (writer) => {
    const files = inFiles(tombstone);
    writer.describe(subjectOf(files));
    for (const file of files) writer.create(tombstonePath(file.id), formatTombstone(file));
    return files;
  });
}
