import type { NoteIndex } from "../search/note-index.js";
import type { Neighbours } from "../semantic/neighbours.js";
import { type Note, readNotes } from "../vault/note.js";
import { claimOf, quotesOf } from "../vault/note-text.js";
import type { DigestPart } from "./digest-part.js";
import type { Claim } from "./duplicates.js";

const NOTES_IN_PROMPT = 14;
const SESSION_NOTES_IN_PROMPT = 20;
const STRETCHES = 4;
const PASSAGES_BY_MEANING = 24;

export const claimOfNote = ({ title, body }: Note): Claim => ({
  title,
  body: claimOf(body),
  evidence: quotesOf(body).join("\n\n"),
});

export const isOfflineNoteOf = (note: Note, sessionId: string): boolean =>
  note.source === "offline" && note.sessionId === sessionId;

/**
 * This session's own notes come first, then the nearest to each stretch of the part: one long query would favour its
 * main topic.
 */
export async function findNearbyNotes(
  vault: string,
  index: NoteIndex,
  part: DigestPart,
  project: string,
  sessionId: string,
  neighbours?: Neighbours,
): Promise<Note[]> {
  const said = part.passages.filter(({ speaker }) => speaker !== "tool").map(({ text }) => text);
  const size = Math.ceil(said.length / STRETCHES);
  const stretches = Array.from({ length: STRETCHES }, (_, at) => said.slice(at * size, (at + 1) * size).join("\n"));
  const rankings = stretches.filter(Boolean).map((text) => index.nearest(text, { project, limit: NOTES_IN_PROMPT }));
  const longest = said.toSorted((a, b) => b.length - a.length).slice(0, PASSAGES_BY_MEANING);
  if (neighbours) rankings.unshift(await neighbours.nearest(longest, { project, limit: NOTES_IN_PROMPT }));
  const byRank = Array.from({ length: NOTES_IN_PROMPT }, (_, rank) =>
    rankings.flatMap((paths) => paths[rank] ?? []),
  ).flat();
  const own = index.pathsOfSession(sessionId).slice(-SESSION_NOTES_IN_PROMPT);
  return readNotes(vault, [...own, ...[...new Set(byRank)].slice(0, NOTES_IN_PROMPT)]).filter(
    (note) => !isOfflineNoteOf(note, sessionId),
  );
}
