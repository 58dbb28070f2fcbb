import { MementoError } from "../../core/errors.js";
import { isObject } from "../../core/files.js";
import { redact } from "../../core/redact/redact.js";
import { cut, oneLine } from "../../core/text.js";
import { type Draft, parseDraft } from "../../vault/draft.js";
import { linkTarget } from "../../vault/links.js";
import type { Note } from "../../vault/note.js";
import { nameKey } from "../../vault/paths.js";
import { isStatedByUser, withoutAscriptions } from "../ascription.js";
import { repeats } from "../duplicates.js";
import { findInventedLiteral } from "../invented-literals.js";
import { claimOfNote } from "../nearby-notes.js";
import type { Subject } from "./request.js";

const MAX_BODY_CHARS = 4000;
const LEAST_SOURCES = 2;

export interface Proposal {
  draft: Draft;
  sources: Note[];
}

export type Refusal = "no pattern" | "too few sources" | "duplicate";

/** A plain draft names no sources, and rests on all that it was shown. A name that was not shown is invented. */
function sourcesOf(named: unknown, { notes }: Subject): Note[] {
  const names = [named].flat().flatMap((name) => (typeof name === "string" ? nameKey(linkTarget(name.trim())) : []));
  const isNamed = (spellings: string[]): boolean => spellings.some((one) => names.includes(nameKey(one)));
  return notes
    .filter(({ note, name }) => names.length === 0 || isNamed([name, note.id, note.title]))
    .map(({ note }) => note);
}

function usableDraft(proposal: unknown): (Draft & { sources: unknown }) | undefined {
  const parsed = parseDraft(proposal, { lenient: true });
  if (!("draft" in parsed) || !isObject(proposal)) return undefined;
  const { certainty, tags = [], cues } = parsed.draft;
  const [title, body] = [oneLine(redact(parsed.draft.title)), cut(redact(parsed.draft.body).trim(), MAX_BODY_CHARS)];
  return title && oneLine(body)
    ? { title, body, certainty, tags: tags.map(redact), cues, sources: proposal.sources }
    : undefined;
}

/** The result is the accepted part of a model's answer, redacted. `patterns` are those that the vault has. */
export function checkAnswer(answer: unknown, subject: Subject, patterns: Note[]): Proposal | Refusal {
  const proposals: unknown[] | undefined = isObject(answer) && Array.isArray(answer.notes) ? answer.notes : undefined;
  if (proposals?.length === 0) return "no pattern";
  const [usable] = proposals?.flatMap((proposal) => usableDraft(proposal) ?? []) ?? [];
  if (!usable)
    throw new MementoError("model", "The model's answer holds no usable note", "Run `memento inception` again.");
  const { sources: named, ...proposed } = usable;
  const sources = sourcesOf(named, subject);
  // A pattern that is refreshed has its earlier sources too.
  if (sources.length < (subject.pattern ? 1 : LEAST_SOURCES)) return "too few sources";
  const draft = sources.some(isStatedByUser) ? proposed : withoutAscriptions(proposed);
  const shown = [...subject.notes.map(({ note }) => note), ...(subject.pattern ? [subject.pattern] : [])];
  const texts = shown.flatMap(({ title, body, files, validityContext = "" }) => [
    title,
    body,
    validityContext,
    ...files,
  ]);
  if (!draft || findInventedLiteral(`${draft.title}\n\n${draft.body}`, { texts })) return "no pattern";
  const others = patterns.filter(({ path }) => path !== subject.pattern?.path);
  const known = [...subject.notes.map(({ note }) => note), ...others];
  return known.some((note) => repeats({ ...draft, evidence: "" }, claimOfNote(note)))
    ? "duplicate"
    : { draft, sources };
}
