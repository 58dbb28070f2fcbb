import { fingerprint } from "../core/fingerprint.js";
import { parseFrontmatter } from "./frontmatter.js";
import { findFrontmatter } from "./frontmatter-block.js";
import { parseNote } from "./note.js";
import { claimOf } from "./note-text.js";
import { fromBodyText } from "./plain-text.js";
import { lineEndOf } from "./sections.js";
import { setProperties } from "./set-properties.js";
import { sentencesOf } from "./text-marks.js";

/*
 * A note's wording is its title, its claim and its condition: all that an amendment replaces. The property `generated`
 * holds a fingerprint of the wording that Memento last wrote, so any machine can tell that a person has changed it.
 */

export const claimIn = (text: string): string =>
  claimOf(text.slice(findFrontmatter(text)?.bodyStart ?? 0)).replaceAll("\r\n", "\n");

export function wordingMark(text: string): string {
  const { title, validityContext = "" } = parseNote("", text);
  return `v2 ${fingerprint(JSON.stringify([title, validityContext, claimIn(text).replace(/[ \t]+$/gm, "")]))}`;
}

export const withWordingMark = (text: string): string => setProperties(text, { generated: wordingMark(text) });

/** The result is undefined for a note without a mark, such as one that release 0.2.0 wrote. */
export function isAsGenerated(text: string): boolean | undefined {
  const { generated } = parseFrontmatter(text).properties;
  return generated === undefined ? undefined : generated === wordingMark(text);
}

/** The claim lies between these offsets. */
export function claimRange(text: string): [start: number, end: number] {
  const bodyStart = findFrontmatter(text)?.bodyStart ?? 0;
  const claim = claimOf(text.slice(bodyStart));
  const start = text.indexOf(claim, bodyStart);
  return [start, start + claim.length];
}

export function withClaim(text: string, claim: string): string {
  const [start, end] = claimRange(text);
  return text.slice(0, start) + claim.replaceAll("\n", lineEndOf(text)) + text.slice(end);
}

/** The result is the claim as its author gave it, so that writing it again does not escape it twice. */
export const unescapedClaim = (body: string): string => fromBodyText(claimOf(body).replaceAll("\r\n", "\n"));

/** These sentences are in one of the two claims only. */
export function differenceOf(before: string, after: string): { removed: string[]; added: string[] } {
  const [earlier, later] = [sentencesOf(before), sentencesOf(after)];
  const plain = (sentence: string): string => fromBodyText(sentence).trim();
  const lacking = (sentences: string[], others: string[]): string[] => {
    const known = new Set(others.map(plain));
    return sentences.filter((sentence) => !known.has(plain(sentence)));
  };
  return { removed: lacking(earlier, later), added: lacking(later, earlier) };
}
