import { parseBasis } from "../checkout/facts.js";
import { isSaid } from "../checkout/said.js";
import type { Context } from "../config/context.js";
import { redact } from "../core/redact/redact.js";
import { cut, oneLine } from "../core/text.js";
import { withAmendment } from "../vault/amendment.js";
import { markNote } from "../vault/beliefs.js";
import { hasOwnScale } from "../vault/confirmation.js";
import { withDoubts, withDoubtsSettled } from "../vault/doubts.js";
import { type DatedDraft, MAX_TITLE_CHARS } from "../vault/draft.js";
import { parseFrontmatter } from "../vault/frontmatter.js";
import { findByName, type Names, namesOf } from "../vault/link-names.js";
import { findLinks } from "../vault/links.js";
import { isUnreviewed, type Note, parseNote, readNotes } from "../vault/note.js";
import { claimOf, type Properties } from "../vault/note-text.js";
import { ARCHIVE, isStructure, stemOf } from "../vault/paths.js";
import { asBodyText } from "../vault/plain-text.js";
import { addListItem } from "../vault/sections.js";
import { setProperties } from "../vault/set-properties.js";
import { normaliseTags } from "../vault/tags.js";
import { sentencesOf } from "../vault/text-marks.js";
import { triggerProperties } from "../vault/trigger-properties.js";
import { NOT_ON } from "../vault/unmerged.js";
import { claimIn, differenceOf, isAsGenerated, withClaim, wordingMark } from "../vault/wording.js";
import type { VaultWriter } from "../vault/writer.js";
import type { Origin, SavedNote } from "./save-notes.js";
import { markAsSaved } from "./unedited.js";

/** These properties tell of the code behind the earlier wording. The draft brings its own. */
const NO_BASIS = { "rests-on": null, "not-on": null, "branch-lines": null, "merged-into": null };

/** Patterns and open work are rewritten by the code that owns them. */
const isCurrentNote = ({ path, supersededBy, source, type }: Note): boolean =>
  !isStructure(path) && !path.startsWith(ARCHIVE) && !supersededBy && source !== "inception" && type !== "open-work";

export function targetOf(vault: string, { amends }: DatedDraft, names: Names): Note | undefined {
  const path = amends && findByName(names, amends);
  return path ? readNotes(vault, [path]).find(isCurrentNote) : undefined;
}

/** The person may have added to a list, so an amendment only adds to it too. */
function extendedLists(text: string, additions: Properties): Properties {
  const written = Object.entries(parseFrontmatter(text).properties);
  return Object.fromEntries(
    Object.entries(additions).flatMap(([key, items]) => {
      const present = written.find(([name]) => name.toLowerCase() === key)?.[1] || [];
      if (!Array.isArray(items) || !Array.isArray(present) || present.some((item) => typeof item !== "string"))
        return [];
      const fresh = items.filter((item) => !present.includes(item));
      // Each answer words its cues anew, and more of them would only blur when the note applies.
      return fresh.length === 0 || (key === "cues" && present.length > 0) ? [] : [[key, [...present, ...fresh]]];
    }),
  );
}

/** Beyond this, certainty is earned by carrying a point out, and that was done for the earlier text alone. */
const INHERITED_CERTAINTY = 3;

/** A note that only gains text keeps some of its certainty. A corrected one has what the correction earned. */
function certaintyOf(note: Note, { certainty }: DatedDraft, title: string, claim: string): number | undefined {
  const isExtension = title === note.title && differenceOf(claimOf(note.body), claim).removed.length === 0;
  const inherited = Math.min(note.certainty ?? 0, INHERITED_CERTAINTY);
  return (isExtension ? Math.max(certainty ?? 0, inherited) : (certainty ?? inherited)) || undefined;
}

/** The new wording is still about unmerged code if it names that code, or keeps a sentence where none was named. */
function staysOnBranch(note: Note, title: string, claim: string): boolean {
  if (!note.notOn) return false;
  const before = claimOf(note.body);
  const names = parseBasis(note.restsOn).facts.filter(({ kind }) => kind !== "file");
  const namedIn = (text: string): boolean => names.some((fact) => isSaid(fact, { text, files: [fact.file] }));
  if (namedIn(`${note.title}\n\n${before}`)) return namedIn(`${title}\n\n${claim}`);
  return title === note.title || differenceOf(before, claim).removed.length < sentencesOf(before).length;
}

function revision(
  context: Context,
  text: string,
  note: Note,
  draft: DatedDraft,
  origin: Origin,
  claim: string,
): string {
  const title = cut(oneLine(redact(draft.title)), MAX_TITLE_CHARS) || note.title;
  const triggers = triggerProperties(draft, origin.project?.root);
  // Files and branches mean something only in the note's own repository.
  const isAtHome = note.project === origin.project?.name;
  // Only `verify` can tell that a branch's code has reached the trunk.
  const keepsBasis = !isAtHome || (!draft.properties?.[NOT_ON] && staysOnBranch(note, title, claim));
  const revised = setProperties(withClaim(text, claim), {
    title: title === note.title ? undefined : title,
    certainty: hasOwnScale(text) ? undefined : certaintyOf(note, draft, title, claim),
    "validity-context": oneLine(redact(draft.validity_context ?? "")) || undefined,
    always: triggers.always,
    ...extendedLists(text, {
      ...triggers,
      tags: normaliseTags(draft.tags ?? [], context.settings.tag_aliases),
      ...(isAtHome ? { files: draft.files } : { "on-edit": undefined }),
    }),
    // What the person approved was the earlier wording.
    reviewed: null,
    ...(keepsBasis
      ? { "stated-by": draft.properties?.["stated-by"] }
      : { branch: origin.branch && oneLine(redact(origin.branch)), ...NO_BASIS, ...draft.properties }),
  });
  if (!isAtHome) return revised;
  return withDoubtsSettled(keepsBasis ? revised : withDoubts(revised, "branch", []));
}

/** The result is false if the wording is not ours to replace. `saved` is what git knows of a note without a mark. */
function amend(writer: VaultWriter, path: string, draft: DatedDraft, origin: Origin, names: Names, saved?: string) {
  const resolve = (reference: string): string | undefined => {
    const other = findByName(names, reference);
    return other && other !== path ? stemOf(other) : undefined;
  };
  const claim = asBodyText(redact(draft.body), resolve);
  let isSame = false;
  writer.describe(`Amend ${stemOf(path)}`);
  const isWritten = markNote(writer, path, (text, note) => {
    const revised = revision(writer.context, text, note, draft, origin, claim);
    isSame = wordingMark(revised) === wordingMark(text);
    if (isSame || !claim || claimOf(claim) !== claim || !(isAsGenerated(text) ?? wordingMark(text) === saved))
      return text;
    // A link in a sentence that goes is kept among the related notes.
    const present = parseNote(path, revised).links.map(resolve);
    const links = new Set([...findLinks(claimIn(text)), ...(draft.related ?? [])].map(resolve));
    const linked = [...links]
      .filter((stem) => stem && !present.includes(stem))
      .reduce((rest: string, stem) => addListItem(rest, "Related", `- [[${stem}]]`), revised);
    const quotes = (draft.evidence ?? []).map((quote) => asBodyText(redact(quote))).filter(Boolean);
    return withAmendment(text, linked, {
      sessionId: origin.sessionId && redact(origin.sessionId),
      time: draft.time ?? Date.now(),
      quotes,
    });
  });
  return isWritten || isSame;
}

/** An amendment that cannot be made becomes a note of its own. If it takes anything back, the person must choose. */
export function asNoteBeside(note: Note, { amends: _, ...draft }: DatedDraft): DatedDraft {
  const { removed, added } = differenceOf(claimOf(note.body), draft.body);
  if (removed.length > 0) return { ...draft, conflicts_with: note.id };
  // The new note says only what the other lacks, so that the two are no twins.
  const title = draft.title === note.title ? added[0]?.replace(/\.$/, "") : undefined;
  const own =
    added.length > 0 && !draft.body.includes("\n") ? { title: title ?? draft.title, body: added.join(" ") } : {};
  return { ...draft, ...own, related: [note.id, ...(draft.related ?? [])] };
}

/**
 * This asks git about the notes to be amended, so call it outside the vault's lock. The function that it returns makes
 * the amendments. For each draft it gives the amended note, or else the draft that is to be written as a new one.
 */
export async function amenderFor(
  context: Context,
  drafts: DatedDraft[],
  origin: Origin,
): Promise<(writer: VaultWriter, draft: DatedDraft) => SavedNote | DatedDraft> {
  const names: Names = drafts.some(({ amends }) => amends) ? namesOf(context.vault) : new Map();
  const saved = new Map<string, string | undefined>();
  for (const { path } of drafts.flatMap((draft) => targetOf(context.vault, draft, names) ?? []))
    saved.set(path, await markAsSaved(context, path));
  const done = new Set<string>();
  return (writer, draft) => {
    const note = targetOf(context.vault, draft, names);
    if (!note) return draft;
    // A note that was saved on purpose is never held, so an unattended amendment to it would escape review.
    const escapesReview =
      context.settings.hold_for_review && isUnreviewed(origin) && !isUnreviewed({ source: note.source });
    // A second draft was written without sight of the first, and would undo it.
    if (escapesReview || done.has(note.path) || !amend(writer, note.path, draft, origin, names, saved.get(note.path)))
      return asNoteBeside(note, draft);
    done.add(note.path);
    return { path: note.path, title: oneLine(redact(draft.title)), created: false, amended: true };
  };
}
