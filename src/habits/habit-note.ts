import { fingerprint } from "../core/fingerprint.js";
import { contentTerms } from "../search/terms.js";
import { parseFrontmatter } from "../vault/frontmatter.js";
import { type Note, parseNote, readNoteText } from "../vault/note.js";
import { claimOf, quotesOf } from "../vault/note-text.js";
import { ARCHIVE, isTrashed } from "../vault/paths.js";
import { hashText, lettersOf } from "../vault/text-marks.js";

export const HABIT_SOURCE = "habit";
/** This property lists the sessions that a habit's wording was written from. Forgetting one takes the note. */
export const DRAWN_FROM = "drawn-from";
/** A model distilled a note of one of these sources, so Memento may make it a standing rule. */
const DISTILLED = ["session", "import", "offline", "mcp-capture"];
/** Two habits are one when they share this much of the shorter list of key terms. */
const SAME_TERMS = 0.7;

export interface KnownNote extends Note {
  /** The note was learned as a habit, or was made a standing rule because of one. */
  isHabit: boolean;
  /** Memento learned the note, and its title, text and project are still as they were written. */
  isUnedited: boolean;
  /** The note is no standing rule, and nobody has decided against that. */
  mayBecomeRule: boolean;
  /** The note was trashed, archived or superseded. */
  isDropped: boolean;
}

/** The property `habit` holds this, and so shows whether a person has edited the note since. */
export const wordingOf = (title: string, claim: string, project = ""): string =>
  `h${fingerprint([title, claim, project].map(lettersOf).join("\n"))}`;

export const drawnFrom = (text: string): string[] =>
  text.includes(`${DRAWN_FROM}:`) ? [parseFrontmatter(text).properties[DRAWN_FROM] ?? []].flat().map(String) : [];

export function asKnownNote(path: string, text: string): KnownNote {
  const note = parseNote(path, text);
  const { properties, problem } = parseFrontmatter(text);
  const { source = "", title, body, project } = note;
  const isHabit = source === HABIT_SOURCE || "habit" in properties;
  return {
    ...note,
    isHabit,
    isUnedited: properties.habit === wordingOf(title, claimOf(body), project) && note.triggers.always,
    mayBecomeRule: DISTILLED.includes(source) && !problem && !isHabit && !("always" in properties),
    isDropped: isTrashed(path) || path.startsWith(ARCHIVE) || note.supersededBy !== undefined,
  };
}

/** A note that cannot be read is skipped, since the index may be a moment behind the files. */
export function readKnownNotes(vault: string, paths: string[]): KnownNote[] {
  return [...new Set(paths)].flatMap((path) => {
    try {
      return asKnownNote(path, readNoteText(vault, path));
    } catch {
      return [];
    }
  });
}

/**
 * A habit's key terms are those of its title that the person repeated, or else those that most quotes have. They are
 * hashed, since they outlive a `forget`.
 */
export function keyTerms(title: string, quotes: string[]): string[] {
  const said = quotes.map((quote) => new Set(contentTerms(quote)));
  const uses = (term: string): number => said.filter((terms) => terms.has(term)).length;
  const titled = [...new Set(contentTerms(title))];
  const common = [...new Set(said.flatMap((terms) => [...terms]))].filter((term) => uses(term) > said.length / 2);
  const terms =
    [titled.filter((term) => uses(term) > 1), common, titled.filter((term) => uses(term) > 0)].find(
      ({ length }) => length > 1,
    ) ?? titled;
  return terms.map(hashText).sort();
}

export const keyTermsOf = ({ title, body }: Note): string[] => keyTerms(title, quotesOf(body));

/** This is only a guard, for when no model can be asked or it has overlooked a note. */
export function areSameHabit(these: string[], those: string[]): boolean {
  const shared = these.filter((term) => those.includes(term)).length;
  return shared >= Math.max(2, SAME_TERMS * Math.min(these.length, those.length));
}
