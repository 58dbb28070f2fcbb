import { isServerAddress } from "../postgres/settings.js";
import type { NoteCard } from "../search/candidates.js";
import { isUnchanged } from "../search/changes.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import { readAlike } from "../search/near-copies.js";
import { nameOf, type ShownNote } from "./frame.js";
import type { Place } from "./place.js";
import { AT_START, isNoiseIn } from "./situation.js";

/** A verdict says what became of a note that was considered. */
export type Verdict = "injected" | "weak" | "superseded" | "seen" | "copy" | "changed" | "noise" | "no-room";

export interface Considered extends ShownNote {
  verdict: Verdict;
  score?: number;
  confidence?: number;
  /** This says how close the note is to the session's topic, if the two were compared. */
  closeness?: number;
  /** The briefing gave only its title, so the note itself may still follow. */
  isTitleOnly?: boolean;
  /** A verdict of noise on the note would hold in this situation. */
  situation?: string;
}

/** An answer says what to inject, and why. `text` is empty when recall stays silent. */
export interface Answer<Note extends Considered = Considered> {
  text: string;
  reason: string;
  /** The best note comes first. */
  considered: Note[];
}

export const silence = (reason: string): Answer<never> => ({ text: "", reason, considered: [] });

export const injected = <Note extends Considered>({ considered }: Answer<Note>): Note[] =>
  considered.filter(({ verdict }) => verdict === "injected");

export const toShownNote = (
  note: NoteCard,
  { vault, isExtra }: IndexedVault,
  { project, branch }: Place,
): ShownNote => ({
  note,
  vault: isExtra ? vault : undefined,
  origin: note.project && note.project !== project ? note.project : undefined,
  notOn: note.notOn && (note.branch !== branch || note.project !== project) ? note.notOn : undefined,
});

/** A promoted note is in two vaults, with one title and one date. */
const isCopyOf = ({ note, vault }: ShownNote, other: ShownNote): boolean =>
  (vault !== other.vault && note.title === other.note.title && note.created === other.note.created) ||
  readAlike(note, other.note);

export interface Picking<Note> {
  most: number;
  seen: ReadonlySet<string>;
  vault: string;
  /** Without this, the notes are for the start of a session. */
  situation?: (entry: Note) => string;
}

/**
 * The first `most` deserving notes are picked, if the session has not seen them and their files still match the index.
 * The others get their verdicts.
 */
export function pickNotes<Note extends Considered>(
  considered: Note[],
  { most, seen, vault, situation }: Picking<Note>,
): Note[] {
  const picked: Note[] = [];
  const had = considered.filter((entry) => seen.has(nameOf(entry)));
  for (const entry of considered) {
    if (entry.verdict !== "injected") continue;
    entry.situation = situation?.(entry) ?? AT_START;
    if (seen.has(nameOf(entry))) entry.verdict = "seen";
    else if (isNoiseIn(entry.note, entry.situation)) entry.verdict = "noise";
    else if (picked.length >= most) entry.verdict = "no-room";
    else if ([...had, ...picked].some((other) => isCopyOf(entry, other))) entry.verdict = "copy";
    else if (!isServerAddress(entry.vault) && !isUnchanged(entry.vault ?? vault, entry.note.path, entry.note.stamp))
      entry.verdict = "changed";
    else picked.push(entry);
  }
  return picked;
}
