import { redact } from "../core/redact/redact.js";
import { oneLine } from "../core/text.js";
import { withoutComments } from "../search/preview.js";
import { type Note, readNotes } from "../vault/note.js";
import { claimOf, quotesOf } from "../vault/note-text.js";
import type { DistilContext } from "./distil-context.js";
import type { Claim } from "./duplicates.js";

/** A model can amend only a note that it is shown whole. */
export const SHOWN_CLAIM_CHARS = 1200;
const NOTES_IN_PROMPT = 10;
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

export const shownClaim = ({ body }: Note): string => oneLine(withoutComments(redact(claimOf(body))));

/** A note scores in each ranking that has it, and the more the higher it stands there. */
function fused(rankings: string[][]): string[] {
  const scores = new Map<string, number>();
  for (const paths of rankings)
    for (const [rank, path] of paths.entries()) scores.set(path, (scores.get(path) ?? 0) + 1 / (rank + 1));
  return [...scores].sort(([, a], [, b]) => b - a).map(([path]) => path);
}

/**
 * This session's own notes come first, and then the most relevant. Each stretch of the part is a query, since one long
 * query would favour its main topic. Of the notes so found, those that recall gave the session and those about its files
 * rise, since the session is the most likely to bear on them.
 */
export async function findNearbyNotes(distilContext: DistilContext): Promise<Note[]> {
  const { vault, index, part, sessionId, neighbours, recalled } = distilContext;
  const scope = { project: distilContext.project.name, limit: NOTES_IN_PROMPT };
  const said = part.passages.filter(({ speaker }) => speaker !== "tool").map(({ text }) => text);
  const size = Math.ceil(said.length / STRETCHES);
  const stretches = Array.from({ length: STRETCHES }, (_, at) => said.slice(at * size, (at + 1) * size).join("\n"));
  const rankings = stretches.filter(Boolean).map((text) => index.nearest(text, scope));
  const longest = said.toSorted((a, b) => b.length - a.length).slice(0, PASSAGES_BY_MEANING);
  if (neighbours) rankings.unshift(await neighbours.nearest(longest, scope));
  const own = index.pathsOfSession(sessionId).slice(-SESSION_NOTES_IN_PROMPT);
  const found = readNotes(vault, fused(rankings)).filter(({ path }) => !own.includes(path));
  const pathsWhere = (test: (note: Note) => unknown): string[] => found.filter(test).map(({ path }) => path);
  const ranked = fused([
    ...rankings,
    pathsWhere(({ path }) => recalled?.has(path)),
    pathsWhere(({ files }) => files.some((file) => part.files.includes(file))),
  ]).flatMap((path) => found.find((note) => note.path === path) ?? []);
  // The model is shown open work apart from the notes.
  return [...readNotes(vault, own), ...ranked.slice(0, NOTES_IN_PROMPT)].filter(
    (note) => note.type !== "open-work" && !isOfflineNoteOf(note, sessionId),
  );
}
