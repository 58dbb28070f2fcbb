import { isAbsolute } from "node:path";
import { redact } from "../core/redact/redact.js";
import { findByName, namesOf } from "../vault/link-names.js";
import { type Note, readNotes } from "../vault/note.js";
import { isStructure, stemOf } from "../vault/paths.js";
import type { DistilContext } from "./distil-context.js";
import { type Claim, contradicts, coverage, isNearDuplicate, isRewording } from "./duplicates.js";
import { claimOfNote, isOfflineNoteOf } from "./nearby-notes.js";
import { overturns } from "./reversals.js";

const CANDIDATES = 8;
const LIFTED = ["offline", "snapshot"];

/** The note that a model names, if this session may speak to it: a note that is not withheld, of its own project or of none. */
export function namedNote(name: string | undefined, { vault, index, project }: DistilContext): Note | undefined {
  const path = name && findByName(namesOf(vault), name);
  const [note] = path && !isStructure(path) && !index.isWithheld(path) ? readNotes(vault, [path]) : [];
  return !note?.project || isAbsolute(note.project) || note.project === project.name ? note : undefined;
}

const textOf = ({ title, body }: Claim): string => `${title}\n${body}`;

/** The result maps the path of each note nearest to the claim in meaning to its cosine. */
async function alikeInMeaning(
  claim: Claim,
  { vault, project, neighbours }: DistilContext,
): Promise<Map<string, number>> {
  if (!neighbours) return new Map();
  const scope = { project: project.name, limit: CANDIDATES };
  const notes = readNotes(vault, await neighbours.nearest([textOf(claim)], scope));
  const cosines = await neighbours.cosines(
    textOf(claim),
    notes.map((note) => redact(textOf(claimOfNote(note)))),
  );
  return new Map(notes.map(({ path }, at) => [path, cosines[at] ?? 0]));
}

export interface SimilarNotes {
  /** These notes say the same as the claim. */
  duplicates: Note[];
  /** This note is from another session, and says the opposite in nearly the same words. */
  conflicting?: Note;
  /** The claim replaces this note's choice outright. */
  reversed?: Note;
}

export async function findSimilarNotes(
  claim: Claim,
  superseded: Note | undefined,
  distilContext: DistilContext,
): Promise<SimilarNotes> {
  const { vault, index, project, sessionId } = distilContext;
  const near = index.nearest(textOf(claim), { project: project.name, limit: CANDIDATES });
  const alike = await alikeInMeaning(claim, distilContext);
  // Within one session, a change of mind can be changed back.
  const overturned = new Set(superseded?.supersedes);
  const notes = readNotes(vault, [...near, ...alike.keys(), ...index.pathsOfSession(sessionId)]).filter(
    (note) => !overturned.has(stemOf(note.path)),
  );
  const duplicates = notes.filter((note) => {
    const known = claimOfNote(note);
    // A correction resembles what it corrects.
    if (note.path === superseded?.path) return textOf(known) === textOf(claim);
    // To drop the claim would leave what it corrects standing, unless this note has seen to that.
    const isAnswer = [...note.supersedes, ...note.conflictsWith].includes(stemOf(superseded?.path ?? ""));
    if (superseded && !isAnswer && note.sessionId !== sessionId) return false;
    const sharesQuote = isOfflineNoteOf(note, sessionId) && coverage(known.body, claim.evidence) >= 0.8;
    return (
      sharesQuote ||
      isRewording(claim, known, alike.get(note.path) ?? 0) ||
      isNearDuplicate(claim, known, { savedByHand: note.source === "manual" && note.sessionId === sessionId })
    );
  });
  const conflicting = notes.find(
    (note) => note.sessionId !== sessionId && note.path !== superseded?.path && contradicts(claim, claimOfNote(note)),
  );
  // Words alone settle a reversal only between extracted sentences. What a model or a person wrote is merely flagged.
  const lifted = claim.body === claim.evidence ? notes.filter(({ source }) => LIFTED.includes(source ?? "")) : [];
  const reversed = lifted.find((note) => !note.supersededBy && overturns(claim, claimOfNote(note)));
  return { duplicates, conflicting, reversed };
}
