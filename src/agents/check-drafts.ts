import { isAbsolute, relative } from "node:path";
import { type Quote, quoteFinder } from "../archive/quotes.js";
import { isObject } from "../core/files.js";
import { redact } from "../core/redact/redact.js";
import { cut } from "../core/text.js";
import type { NoteConfirmation } from "../vault/beliefs.js";
import { type DatedDraft, type Draft, parseDraft } from "../vault/draft.js";
import type { Note } from "../vault/note.js";
import { ARCHIVE, idOf } from "../vault/paths.js";
import { type Claim, contradicts, coverage, repeats, swapsSubject } from "./duplicates.js";
import type { Grounds } from "./grounds.js";
import { kindredOf, namedNote } from "./kindred-notes.js";
import { claimOfNote, isLiftedFrom } from "./known-notes.js";

const MAX_NOTES_A_PART = 25;
const MAX_QUOTES = 3;
const MAX_BODY_CHARS = 6000;
const UNPROVEN_CERTAINTY = 3;
const DEFAULT_CERTAINTY = 2;
/** A model that names the wrong note as confirmed shares hardly a word with it. */
const SAME_SUBJECT = 0.25;

export interface Checked {
  drafts: DatedDraft[];
  /** Duplicates of other sessions' notes, which count for those notes instead. */
  confirmations: NoteConfirmation[];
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

function groundedDraft(proposed: Draft, quotes: Quote[], grounds: Grounds): DatedDraft {
  const { title, body, type, tags = [], certainty = DEFAULT_CERTAINTY, files = [], related = [] } = proposed;
  const { testsPass, committed } = grounds.part;
  return {
    title: redact(title).trim(),
    body: cut(redact(body).trim(), MAX_BODY_CHARS),
    type,
    tags: tags.map(redact),
    certainty: testsPass || committed ? certainty : Math.min(certainty, UNPROVEN_CERTAINTY),
    validity_context: redact(proposed.validity_context ?? ""),
    evidence: [...new Set(quotes.map((quote) => quote.text))],
    files: knownFiles(files.map(redact), grounds),
    related: related.map(redact),
    time: Math.max(...quotes.map((quote) => quote.passage.time)),
  };
}

/** The note that the model says was borne out, unless the model's own words are about something else, or against it. */
function confirmedBy(proposal: unknown, claim: Claim, grounds: Grounds): Note | undefined {
  const name = isObject(proposal) && typeof proposal.confirms === "string" ? proposal.confirms : undefined;
  const note = namedNote(name, grounds);
  if (!note || note.supersededBy || note.path.startsWith(ARCHIVE)) return undefined;
  const known = claimOfNote(note);
  const isAboutIt = coverage(claim.title, `${known.title} ${known.body}`) >= SAME_SUBJECT;
  return isAboutIt && !contradicts(claim, known) && !swapsSubject(claim, known) ? note : undefined;
}

/** An agent that repeats a note which it was given is no evidence for that note. */
function confirmationOf(note: Note, quotes: Quote[], { sessionId, recalled }: Grounds): NoteConfirmation | undefined {
  const isEcho = ({ passage }: Quote): boolean =>
    recalled?.has(note.path) === true && (passage.speaker === "assistant" || passage.speaker === "subagent");
  const quote = quotes.find((candidate) => !isEcho(candidate));
  return quote && note.sessionId !== sessionId
    ? { path: note.path, time: quote.passage.time, quote: quote.text }
    : undefined;
}

/** The model proposes; what is kept is decided here, a draft at a time, and redacted before anything stores it. */
export async function checkDrafts(proposals: unknown[], grounds: Grounds): Promise<Checked> {
  const findQuote = quoteFinder(grounds.part.passages);
  const checked: Checked = { drafts: [], confirmations: [], dropped: [] };
  const { drafts, confirmations } = checked;

  const check = async (proposal: unknown): Promise<DatedDraft | Checked["dropped"][number]> => {
    const parsed = parseDraft(proposal, { lenient: true });
    if (!("draft" in parsed)) return "invalid";
    const { evidence = [], supersedes, conflicts_with: conflictsWith } = parsed.draft;
    const quotes = evidence.flatMap((quote) => findQuote(quote) ?? findQuote(redact(quote)) ?? []).slice(0, MAX_QUOTES);
    if (quotes.length === 0) return "no true quote";
    const draft = groundedDraft(parsed.draft, quotes, grounds);
    if (!draft.title || !draft.body) return "invalid";

    const claim = claimOfDraft(draft);
    const outdated = namedNote(supersedes, grounds);
    // A note gives way only to a later word. An earlier one, as an import brings, just disagrees with it.
    const ifEarlier = (note?: Note): Note | undefined =>
      (note?.date ?? 0) <= (draft.time ?? Infinity) ? note : undefined;
    const superseded = ifEarlier(outdated);
    const disputed = namedNote(conflictsWith, grounds) ?? (superseded ? undefined : outdated);
    const confirmed = outdated || disputed ? undefined : confirmedBy(proposal, claim, grounds);
    const { twins, rival, reversed } = confirmed
      ? { twins: [confirmed] }
      : await kindredOf(claim, superseded ?? disputed, grounds);
    // A model's note takes the place of a sentence that the offline back end lifted from the same session.
    const isUpgrade = claim.body !== claim.evidence && twins.every((note) => isLiftedFrom(note, grounds.sessionId));
    if (twins[0] && !isUpgrade) {
      const isOwn = twins.some((note) => note.sessionId === grounds.sessionId);
      const confirmation = isOwn ? undefined : confirmationOf(twins[0], quotes, grounds);
      if (confirmation) confirmations.push(confirmation);
      return "duplicate";
    }
    if (drafts.some((other) => repeats(claim, claimOfDraft(other)))) return "duplicate";
    if (drafts.length >= MAX_NOTES_A_PART) return "too many";
    const replaced = superseded ?? twins[0] ?? (reversed?.path === disputed?.path ? undefined : ifEarlier(reversed));
    const opposed = disputed ?? rival;
    return {
      ...draft,
      supersedes: replaced?.id,
      conflicts_with: opposed?.id === replaced?.id ? undefined : opposed?.id,
    };
  };

  for (const proposal of proposals) {
    const verdict = await check(proposal);
    if (typeof verdict === "string") checked.dropped.push(verdict);
    else drafts.push(verdict);
  }
  const overturned = new Set(drafts.flatMap((draft) => [draft.supersedes, draft.conflicts_with]));
  return { ...checked, confirmations: confirmations.filter(({ path }) => !overturned.has(idOf(path))) };
}
