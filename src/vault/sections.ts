import { findFrontmatter } from "./frontmatter-block.js";
import { maskCode } from "./markdown-code.js";

export const lineEndOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

/** The stretch below a heading, up to the next heading of its level or a higher one. */
export function findSection(text: string, title: string): { start: number; end: number } | undefined {
  const bodyStart = findFrontmatter(text)?.bodyStart ?? 0;
  const headings = [...maskCode(text.slice(bodyStart)).matchAll(/^(#{1,6})[ \t]+.*/gm)].map((match) => ({
    level: match[1]?.length ?? 0,
    start: bodyStart + match.index,
    end: bodyStart + match.index + match[0].length,
  }));
  const wanted = title.trim().toLowerCase();
  const found = headings.find(
    ({ level, start, end }) =>
      text
        .slice(start + level, end)
        .trim()
        .toLowerCase() === wanted,
  );
  if (!found) return undefined;
  const next = headings.find(({ level, start }) => start > found.start && level <= found.level);
  return { start: found.end, end: next?.start ?? text.length };
}

/** Adds a list item at the end of a section, which is made if need be. Nothing else changes. */
export function addListItem(text: string, section: string, item: string): string {
  const lineEnd = lineEndOf(text);
  const range = findSection(text, section);
  if (!range) {
    const gap = text === "" || text.endsWith(lineEnd.repeat(2)) ? 0 : text.endsWith("\n") ? 1 : 2;
    return `${text}${lineEnd.repeat(gap)}## ${section}${lineEnd.repeat(2)}${item}${lineEnd}`;
  }
  const content = text.slice(range.start, range.end).trimEnd();
  const at = range.start + content.length + (/^[ \t]*/.exec(text.slice(range.start + content.length))?.[0].length ?? 0);
  return text.slice(0, at) + lineEnd.repeat(content ? 1 : 2) + item + (text.slice(at) || lineEnd);
}
