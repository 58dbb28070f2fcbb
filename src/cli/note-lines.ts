import { cut, oneLine } from "../core/text.js";
import { localDay } from "../core/time.js";
import type { NoteHeading } from "../notes/list.js";
import type { SearchResult } from "../search/search.js";
import { contentTerms } from "../search/terms.js";
import { idOf, stemOf } from "../vault/paths.js";
import type { Output } from "./output.js";

const WIDEST_ID = 60;

const tagsOf = (note: { tags: string[] }): string => note.tags.map((tag) => `#${tag}`).join(" ");

/** Each note takes one line. In a pipe, tabs separate its fields and the id comes first. */
export function listLines(notes: NoteHeading[], output: Output): string[] {
  const { isTTY, columns } = process.stdout;
  if (!isTTY)
    return notes.map((note) =>
      `${oneLine(idOf(note.path))}\t${localDay(note.created)}\t${note.title}\t${tagsOf(note)}`.trimEnd(),
    );
  const idWidth = Math.min(
    WIDEST_ID,
    notes.reduce((widest, { path }) => Math.max(widest, idOf(path).length), 0),
  );
  return notes.map((note) => {
    // The id is never cut: it is what the next command needs.
    const id = oneLine(idOf(note.path)).padEnd(idWidth);
    const room = Math.max(20, (columns || 120) - id.length - 14);
    const title = note.title === stemOf(note.path) ? "" : cut(note.title, room);
    const tags = room - title.length > 10 ? cut(tagsOf(note), room - title.length - 2) : "";
    const fields = [
      output.style("dim", localDay(note.created)),
      output.style("cyan", id),
      title,
      tags && output.style("dim", tags),
    ];
    return fields.filter(Boolean).join("  ");
  });
}

/** The highlighter marks the words that search matched to the query, whatever their ending or accents. */
export function highlighter(query: string, output: Output): (text: string) => string {
  if (!output.hasColour) return (text) => text;
  const terms = new Set(contentTerms(query));
  const mark = (text: string): string => output.style("yellow", text);
  return (text) =>
    text.replace(/[\p{L}\p{N}\p{M}]+/gu, (word) => {
      const found = contentTerms(word).filter((term) => terms.has(term));
      if (found.length === 0) return word;
      // Chinese and Japanese have no spaces, so only the characters that matched are marked.
      const pairs = found.filter((term) => term >= "\u0e00" && word.includes(term));
      if (pairs.length === 0) return mark(word);
      const isMatched = (at: number): boolean =>
        pairs.some((pair) => word.startsWith(pair, at) || (at > 0 && pair.length > 1 && word.startsWith(pair, at - 1)));
      return word.replace(/./gu, (character, at: number) => (isMatched(at) ? mark(character) : character));
    });
}

export const warningLine = (warning: string): string => `This note is ${oneLine(warning)}`;

export function resultLines(results: SearchResult[], query: string, output: Output): string[] {
  const highlight = highlighter(query, output);
  return results.flatMap((note, place) => {
    const path = oneLine(note.vault ? `${note.vault}/${note.path}` : note.path);
    const facts = [
      note.not_on && `not on ${note.not_on}`,
      note.type,
      note.project,
      localDay(Date.parse(note.created)),
      tagsOf(note),
    ]
      .filter(Boolean)
      .join(" · ");
    return [
      ...(place > 0 ? [""] : []),
      output.style("bold", highlight(note.title)),
      `  ${output.style("cyan", path)}  ${output.style("dim", facts)}`,
      ...(note.warning ? [`  ${output.style("yellow", warningLine(note.warning))}`] : []),
      ...(note.preview ? [`  ${highlight(note.preview)}`] : []),
    ];
  });
}
