import { fingerprint } from "../core/fingerprint.js";
import { MAX_PATTERN_CERTAINTY } from "../vault/confirmation.js";
import { withDoubts } from "../vault/doubts.js";
import { parseFrontmatter } from "../vault/frontmatter.js";
import { findFrontmatter } from "../vault/frontmatter-block.js";
import { WIKILINK } from "../vault/links.js";
import { parseNote } from "../vault/note.js";
import type { Properties } from "../vault/note-text.js";
import { findSection, lineEndOf } from "../vault/sections.js";
import { setProperties } from "../vault/set-properties.js";

/*
 * The property `generated` holds fingerprints of the title and the text that the model last wrote. What no longer
 * matches them is the person's, and a refresh leaves it where it is.
 */

const MARK = /^v1 (\w+) (\d+) (\w+)$/;

/** The wording is safe to place, since it is redacted and `body` has been made into body text. */
export interface Wording {
  title: string;
  body: string;
}

export interface Revision extends Wording {
  tags: string[];
  /** A pattern that has cues keeps them, since a person may have edited them. */
  triggers: Properties;
  certainty: number;
  /** The sources are wikilinks. */
  sources: string[];
  /** This is true if a project that the pattern names is still that of its sources. */
  keepsProject: boolean;
}

/** Renaming a note rewrites the links to it, which does not count as the person's edit. */
const printOf = (lines: string[]): string =>
  fingerprint(lines.map((line) => line.replace(WIKILINK, "[[]]").trimEnd()).join("\n"));

export function generatedMark({ title, body }: Wording): string {
  const lines = body.split("\n");
  return `v1 ${fingerprint(title)} ${lines.length} ${printOf(lines)}`;
}

/** The range covers the lines that have this fingerprint, without the last one's line end. */
function findLines(text: string, from: number, count: number, print: string): [number, number] | undefined {
  const lines = text.slice(from).split("\n");
  let start = from;
  for (const [at, line] of lines.entries()) {
    const run = lines.slice(at, at + count);
    if (printOf(run) === print) return [start, start + run.join("\n").replace(/\r$/, "").length];
    start += line.length + 1;
  }
  return undefined;
}

/** The paragraph goes below all that the note says, and above its evidence and links. */
function withParagraph(text: string, paragraph: string): string {
  const lineEnd = lineEndOf(text);
  const section = findSection(text, "Evidence") ?? findSection(text, "Related");
  const heading = section && /^#+[ \t].*$(?![\s\S])/m.exec(text.slice(0, section.start));
  const [before, after] = [text.slice(0, heading?.index), text.slice(heading?.index ?? text.length)];
  const gap = before.endsWith(lineEnd.repeat(2)) ? 0 : before.endsWith("\n") ? 1 : 2;
  return before + lineEnd.repeat(gap) + paragraph + lineEnd.repeat(after ? 2 : 1) + after;
}

/** The pattern takes the model's new wording. `text` has valid frontmatter. */
export function revisedPattern(text: string, revision: Revision, now = new Date()): string {
  const note = parseNote("", text);
  const { properties } = parseFrontmatter(text);
  const [, titlePrint, lineCount, bodyPrint] = MARK.exec(String(properties.generated)) ?? [];
  const ours = bodyPrint && findLines(text, findFrontmatter(text)?.bodyStart ?? 0, Number(lineCount), bodyPrint);
  const body = revision.body.replaceAll("\n", lineEndOf(text));
  const reworded = ours ? text.slice(0, ours[0]) + body + text.slice(ours[1]) : withParagraph(text, body);
  const revised = setProperties(
    reworded,
    {
      title: fingerprint(note.title) === titlePrint ? revision.title : undefined,
      tags: note.tags.length === 0 ? revision.tags : undefined,
      // Only a person can have set it higher.
      certainty: (note.certainty ?? 0) > MAX_PATTERN_CERTAINTY ? undefined : revision.certainty,
      project: revision.keepsProject ? undefined : null,
      synthesized_from: revision.sources,
      generated: generatedMark(revision),
      refreshed: now,
      reviewed: null,
    },
    revision.triggers,
  );
  return withDoubts(revised, "sources", []);
}
