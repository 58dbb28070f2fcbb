import { isAbsolute, relative } from "node:path";
import { quoteFinder } from "../archive/quotes.js";
import { redact } from "../core/redact/redact.js";
import { cut } from "../core/text.js";
import type { NoteIndex } from "../search/note-index.js";
import type { Neighbours } from "../search/semantic/neighbours.js";
import { type DatedDraft, type Draft, parseDraft } from "../vault/draft.js";
import type { Note } from "../vault/note.js";
import { stemOf } from "../vault/paths.js";
import type { Project } from "../vault/project.js";
import { findByName, namesOf } from "../vault/save-notes.js";
import type { DigestPart } from "./conversation.js";
import { type Claim, coverage, isNearDuplicate, isRewording, repeats } from "./duplicates.js";
import { claimOfNote, isLiftedFrom, readNotes } from "./known-notes.js";

const MAX_NOTES_A_PART = 25;
const MAX_QUOTES = 3;
const MAX_BODY_CHARS = 6000;
const DUPLICATE_CANDIDATES = 8;
const UNPROVEN_CERTAINTY = 3;
const DEFAULT_CERTAINTY = 2;

export interface Grounds {
  vault: string;
  index: NoteIndex;
  project: Project;
  sessionId: string;
  part: DigestPart;
  /** Only with semantic search on. */
  neighbours?: Neighbours;
}

export interface Checked {
  drafts: DatedDraft[];
  /** Why each of the others was dropped. */
  dropped: ("invalid" | "no true quote" | "duplicate" | "too many")[];
}

const claimOfDraft = ({ title, body, evidence = [] }: Draft): Claim => ({
  title,
  body,
  evidence: evidence.join("\n\n"),
});

/** A file that the session neither touched nor named is the model's invention. */
function knownFiles(files: string[], { part, project }: Grounds): string[] {
  return files
    .map((file) => (isAbsolute(file) ? relative(project.root, file) : file.replace(/^\.\//, "")))
    .flatMap((file) => {
      const touched = part.files.filter((path) => path === file || path.endsWith(`/${file}`));
      if (touched.includes(file) || touched.length === 1) return touched.includes(file) ? file : touched;
      return part.passages.some(({ text }) => text.includes(file)) ? file : [];
    });
}

/** A note gives way only to a later word on its own project. */
function supersededBy(draft: DatedDraft, { vault, project }: Grounds): Note | undefined {
  const path = draft.supersedes && findByName(namesOf(vault), draft.supersedes);
  const [note] = path && !/^(?:projects|fleeting|core)\//.test(path) ? readNotes(vault, [path]) : [];
  const isOurs = !note?.project || isAbsolute(note.project) || note.project === project.name;
  return isOurs && (note?.date ?? 0) <= (draft.time ?? Infinity) ? note : undefined;
}

const textOf = ({ title, body }: Claim): string => `${title}\n${body}`;

/** The notes nearest to a claim in meaning, each with its cosine, by path. */
async function alikeInMeaning(claim: Claim, { vault, project, neighbours }: Grounds): Promise<Map<string, number>> {
  if (!neighbours) return new Map();
  const scope = { project: project.name, limit: DUPLICATE_CANDIDATES };
  const notes = readNotes(vault, await neighbours.nearest([textOf(claim)], scope));
  const cosines = await neighbours.cosines(
    textOf(claim),
    notes.map((note) => redact(textOf(claimOfNote(note)))),
  );
  return new Map(notes.map(({ path }, at) => [path, cosines[at] ?? 0]));
}

async function twinsOf(claim: Claim, superseded: Note | undefined, grounds: Grounds): Promise<Note[]> {
  const { vault, index, project, sessionId } = grounds;
  const near = index.nearest(textOf(claim), { project: project.name, limit: DUPLICATE_CANDIDATES });
  const alike = await alikeInMeaning(claim, grounds);
  const notes = readNotes(vault, [...near, ...alike.keys(), ...index.pathsOfSession(sessionId)]);
  // Within one session, a change of mind can be changed back.
  const overturned = new Set(superseded?.supersedes);
  return notes.filter((note) => {
    const known = claimOfNote(note);
    // A correction resembles what it corrects.
    if (note.path === superseded?.path) return known.body === claim.body;
    if (overturned.has(stemOf(note.path))) return false;
    const sharesQuote = isLiftedFrom(note, sessionId) && coverage(known.body, claim.evidence) >= 0.8;
    return (
      sharesQuote ||
      isRewording(claim, known, alike.get(note.path) ?? 0) ||
      isNearDuplicate(claim, known, { savedByHand: note.source === "manual" && note.sessionId === sessionId })
    );
  });
}

/** The model proposes; what is kept is decided here, a draft at a time, and redacted before anything stores it. */
export async function checkDrafts(proposals: unknown[], grounds: Grounds): Promise<Checked> {
  const { part } = grounds;
  const findQuote = quoteFinder(part.passages);
  const drafts: DatedDraft[] = [];

  const check = async (proposal: unknown): Promise<DatedDraft | Checked["dropped"][number]> => {
    const parsed = parseDraft(proposal, { lenient: true });
    if (!("draft" in parsed)) return "invalid";
    const {
      title,
      body,
      type,
      tags = [],
      certainty = DEFAULT_CERTAINTY,
      evidence = [],
      files = [],
      related = [],
    } = parsed.draft;
    const quotes = evidence.flatMap((quote) => findQuote(quote) ?? findQuote(redact(quote)) ?? []).slice(0, MAX_QUOTES);
    if (quotes.length === 0) return "no true quote";
    const draft: DatedDraft = {
      title: redact(title).trim(),
      body: cut(redact(body).trim(), MAX_BODY_CHARS),
      type,
      tags: tags.map(redact),
      certainty: part.testsPass || part.committed ? certainty : Math.min(certainty, UNPROVEN_CERTAINTY),
      validity_context: redact(parsed.draft.validity_context ?? ""),
      evidence: [...new Set(quotes.map((quote) => quote.text))],
      files: knownFiles(files.map(redact), grounds),
      related: related.map(redact),
      supersedes: redact(parsed.draft.supersedes ?? ""),
      time: Math.max(...quotes.map((quote) => quote.passage.time)),
    };
    if (!draft.title || !draft.body) return "invalid";
    const superseded = supersededBy(draft, grounds);
    const claim = claimOfDraft(draft);
    const twins = await twinsOf(claim, superseded, grounds);
    // A model's note takes the place of a sentence that the offline back end lifted from the same session.
    const isUpgrade = claim.body !== claim.evidence && twins.every((note) => isLiftedFrom(note, grounds.sessionId));
    if ((twins.length > 0 && !isUpgrade) || drafts.some((other) => repeats(claim, claimOfDraft(other))))
      return "duplicate";
    return drafts.length < MAX_NOTES_A_PART ? { ...draft, supersedes: (superseded ?? twins[0])?.id } : "too many";
  };

  const dropped: Checked["dropped"] = [];
  for (const proposal of proposals) {
    const verdict = await check(proposal);
    if (typeof verdict === "string") dropped.push(verdict);
    else drafts.push(verdict);
  }
  return { drafts, dropped };
}
