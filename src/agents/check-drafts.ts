import { isAbsolute, relative } from "node:path";
import { type Quote, quoteFinder } from "../archive/quotes.js";
import { isObject } from "../core/files.js";
import { redact } from "../core/redact/redact.js";
import { cut } from "../core/text.js";
import type { NoteConfirmation } from "../vault/beliefs.js";
import { type DatedDraft, type Draft, NOTE_TYPES, parseDraft } from "../vault/draft.js";
import type { Note } from "../vault/note.js";
import { ARCHIVE, idOf } from "../vault/paths.js";
import { allowedAmendment, changeTo, isWrittenBefore, newDetail } from "./amendments.js";
import { isStatedByUser, isUsersRule } from "./ascription.js";
import { type Authority, allowedWording, authorityOf, mayReplace, mayStand, statedBy } from "./authority.js";
import { CONFIRMED, earnedCertainty, OBSERVED } from "./certainty.js";
import type { DistilContext } from "./distil-context.js";
import { type Claim, contradicts, coverage, repeats, swapsSubject } from "./duplicates.js";
import { findInventedLiteral, type Sources } from "./invented-literals.js";
import { claimOfNote, isOfflineNoteOf } from "./nearby-notes.js";
import { findSimilarNotes, namedNote, type SimilarNotes } from "./similar-notes.js";
import { speakersOf } from "./speakers.js";
import { groundedTriggers } from "./triggers/check.js";

const MAX_NOTES_A_PART = 25;
const MAX_QUOTES = 3;
const MAX_BODY_CHARS = 6000;
/** A model that names the wrong note as confirmed shares hardly a word with it. */
const SAME_SUBJECT = 0.25;

export interface Checked {
  drafts: DatedDraft[];
  /** A duplicate of another session's note confirms that note instead. */
  confirmations: NoteConfirmation[];
  /** Each dropped proposal has its reason here. */
  dropped: ("invalid" | "no true quote" | "not the user's words" | "invented detail" | "duplicate" | "too many")[];
}

const claimOfDraft = ({ title, body, evidence = [] }: Draft): Claim => ({
  title,
  body,
  evidence: evidence.join("\n\n"),
});

/** A file that the session neither touched nor named is the model's invention. */
function knownFiles(files: string[], { part, project }: DistilContext): string[] {
  return files
    .map((file) => (isAbsolute(file) ? relative(project.root, file) : file.replace(/^\.\//, "")))
    .flatMap((file) => {
      const touched = part.files.filter((path) => path === file || path.endsWith(`/${file}`));
      if (touched.includes(file) || touched.length === 1) return touched.includes(file) ? file : touched;
      return part.passages.some(({ text }) => text.includes(file)) ? file : [];
    });
}

function groundedDraft(
  proposed: Draft,
  quotes: Quote[],
  authority: Authority,
  distilContext: DistilContext,
): DatedDraft {
  const { title, body, type, tags = [], certainty = OBSERVED, files = [], related = [] } = proposed;
  const about = knownFiles(files.map(redact), distilContext);
  return {
    title: redact(title).trim(),
    body: cut(redact(body).trim(), MAX_BODY_CHARS),
    type,
    tags: tags.map(redact),
    certainty: earnedCertainty(certainty, distilContext.part, about, authority),
    validity_context: redact(proposed.validity_context ?? ""),
    evidence: [...new Set(quotes.map((quote) => quote.text))],
    files: about,
    depends_on: proposed.depends_on?.map(redact),
    related: related.map(redact),
    time: Math.max(...quotes.map((quote) => quote.passage.time)),
  };
}

function currentNote(name: unknown, distilContext: DistilContext): Note | undefined {
  const note = namedNote(typeof name === "string" ? name : undefined, distilContext);
  return note?.supersededBy || note?.path.startsWith(ARCHIVE) ? undefined : note;
}

/**
 * The model names the note that was confirmed. The result is undefined when its own words are about something else, or
 * contradict that note.
 */
function confirmedBy(proposal: unknown, claim: Claim, distilContext: DistilContext): Note | undefined {
  const note = currentNote(isObject(proposal) && proposal.confirms, distilContext);
  if (!note) return undefined;
  const known = claimOfNote(note);
  const isAboutIt = coverage(claim.title, `${known.title} ${known.body}`) >= SAME_SUBJECT;
  return isAboutIt && !contradicts(claim, known) && !swapsSubject(claim, known) ? note : undefined;
}

/** An agent that repeats a note which it was given is no evidence for that note, and only the person confirms their own. */
function confirmationOf(
  note: Note,
  quotes: Quote[],
  authority: Authority,
  { sessionId, recalled }: DistilContext,
): NoteConfirmation | undefined {
  const isEcho = ({ passage }: Quote): boolean =>
    recalled?.has(note.path) === true && (passage.speaker === "assistant" || passage.speaker === "subagent");
  const quote = (isUsersRule(note) ? authority.quotes : quotes).find((candidate) => !isEcho(candidate));
  return quote && note.sessionId !== sessionId
    ? { path: note.path, time: quote.passage.time, quote: quote.text }
    : undefined;
}

/** The model only proposes. Each draft is accepted or dropped here, and is redacted before anything stores it. */
export async function checkDrafts(
  proposals: unknown[],
  distilContext: DistilContext,
  sources: () => Sources,
): Promise<Checked> {
  const { passages } = distilContext.part;
  const findQuote = quoteFinder(passages);
  const [lenient, strict] = [speakersOf(passages), speakersOf(passages, { isStrict: true })];
  let known: Sources | undefined;
  const checked: Checked = { drafts: [], confirmations: [], dropped: [] };
  const { drafts, confirmations } = checked;

  const sourcesWith = (...notes: (Pick<Note, "title" | "body"> | undefined)[]): Sources => {
    known ??= sources();
    return { ...known, texts: [...known.texts, ...notes.flatMap((note) => (note ? [note.title, note.body] : []))] };
  };

  const check = async (proposal: unknown): Promise<DatedDraft | Checked["dropped"][number]> => {
    const parsed = parseDraft(proposal, { lenient: true });
    if (!("draft" in parsed)) return "invalid";
    const { evidence = [], supersedes, conflicts_with: conflictsWith } = parsed.draft;
    const revised = supersedes || conflictsWith ? undefined : currentNote(parsed.draft.amends, distilContext);
    // An amended note keeps its type, and the type says whose word it needs.
    parsed.draft.type = NOTE_TYPES.find((type) => type === revised?.type) ?? parsed.draft.type;
    const fromUser = isObject(proposal) && typeof proposal.from_user === "boolean" ? proposal.from_user : undefined;
    // Text that could be either typed or pasted is the person's, unless the model says that the note is not their word.
    const speakers = fromUser === false ? strict : lenient;
    const quotes = evidence
      .flatMap((quote) => findQuote(quote) ?? findQuote(redact(quote)) ?? [])
      .slice(0, MAX_QUOTES)
      // An agent often repeats the person, whose words they still are.
      .map((quote) => speakers.typedIn(quote.text) ?? quote);
    if (quotes.length === 0) return "no true quote";
    const isCalledUsers = fromUser === true;
    const authority = authorityOf(parsed.draft, quotes, speakers, fromUser);
    const worded = allowedWording(parsed.draft, quotes, authority, fromUser);
    if (!worded || !mayStand(worded, authority, isCalledUsers)) return "not the user's words";
    const draft = groundedDraft(worded, [...quotes, ...authority.quotes], authority, distilContext);
    if (!draft.title || !draft.body) return "invalid";

    const outdated = namedNote(supersedes, distilContext);
    // A word that is earlier than the note, as an import brings, just disagrees with it.
    // So does anyone else's word against the person's.
    const ifYielding = (note?: Note, word = authority): Note | undefined =>
      note && isWrittenBefore(note, draft.time) && mayReplace(note, word) ? note : undefined;
    const superseded = ifYielding(outdated);
    const allowed = revised && allowedAmendment(revised, draft, quotes, speakers);
    const changed = revised && changeTo(revised, allowed ?? draft) ? revised : undefined;
    // An amendment may keep the title, so it is the change that was compared with the person's words.
    const amended = allowed && ifYielding(changed, { ...authority, isSure: true });
    if (amended) Object.assign(draft, allowed);
    const claim = claimOfDraft(draft);
    const disputed =
      namedNote(conflictsWith, distilContext) ?? (superseded || amended ? undefined : (outdated ?? changed));
    // An amendment that changes no sentence is a confirmation.
    const confirmed =
      outdated || disputed || amended ? undefined : (revised ?? confirmedBy(proposal, claim, distilContext));
    const { duplicates, conflicting, reversed }: SimilarNotes =
      confirmed || amended
        ? { duplicates: confirmed ? [confirmed] : [] }
        : await findSimilarNotes(claim, superseded ?? disputed, distilContext);
    // A model's note replaces a sentence that the offline back end extracted from the same session.
    const isUpgrade =
      claim.body !== claim.evidence &&
      duplicates.every((note) => isOfflineNoteOf(note, distilContext.sessionId) && mayReplace(note, authority));
    if (duplicates[0] && !isUpgrade) {
      const [note] = duplicates;
      const isOwn = duplicates.some(({ sessionId }) => sessionId === distilContext.sessionId);
      const confirmation = isOwn ? undefined : confirmationOf(note, quotes, authority, distilContext);
      if (!confirmation) return "duplicate";
      const detail = newDetail(note, draft.body, confirmation.quote ?? "");
      confirmations.push({
        ...confirmation,
        detail: detail && !findInventedLiteral(detail, sourcesWith(note)) ? detail : undefined,
        // Words cannot make up for code that is in doubt and never reached the trunk.
        certainty:
          note.notOn && note.doubts.length > 0
            ? 0
            : earnedCertainty(worded.certainty ?? CONFIRMED, distilContext.part, note.files, authority),
      });
      return "duplicate";
    }
    if (drafts.some((other) => repeats(claim, claimOfDraft(other)))) return "duplicate";
    if (drafts.length >= MAX_NOTES_A_PART) return "too many";
    // A correction may name what the note that it corrects named.
    if (findInventedLiteral(`${draft.title}\n\n${draft.body}`, sourcesWith(outdated, disputed, amended)))
      return "invented detail";
    const replaced =
      superseded ?? duplicates[0] ?? (reversed?.path === disputed?.path ? undefined : ifYielding(reversed));
    const opposed = disputed ?? conflicting;
    const named = sourcesWith(draft);
    return {
      ...draft,
      ...groundedTriggers(parsed.draft, named, authority.voice === "user" && authority.isSure),
      // A note that is the person's stays so, whatever its new wording.
      properties: statedBy(draft, authority, amended && isStatedByUser(amended) ? amended : replaced),
      amends: amended?.id,
      files: [...new Set([...(amended?.files ?? []), ...(draft.files ?? [])])],
      supersedes: replaced?.id,
      conflicts_with: opposed?.id === replaced?.id ? undefined : opposed?.id,
    };
  };

  for (const proposal of proposals) {
    const verdict = await check(proposal);
    if (typeof verdict === "string") checked.dropped.push(verdict);
    else drafts.push(verdict);
  }
  const overturned = new Set(drafts.flatMap((draft) => [draft.supersedes, draft.conflicts_with, draft.amends]));
  return { ...checked, confirmations: confirmations.filter(({ path }) => !overturned.has(idOf(path))) };
}
