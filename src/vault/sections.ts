import { findFrontmatter } from "./frontmatter-block.js";
import { maskCode } from "./markdown-code.js";

export const lineEndOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

/** A heading opens with hashes, or is an underlined paragraph of one line. */
const HEADING = /^(#{1,6})[ \t]+.*|(?<=(?<![\s\S])\r?\n?|\n\r?\n)(?![-*+>|] |\d+[.)] |\s).+\r?\n(=+|--+)[ \t]*$/gm;

/** A section runs from below its heading to the next heading of the same or a higher level. */
export function findSection(text: string, title: string): { start: number; end: number } | undefined {
  const bodyStart = findFrontmatter(text)?.bodyStart ?? 0;
  const headings = [...maskCode(text.slice(bodyStart)).matchAll(HEADING)].map(
    ({ 0: whole, 1: marks, 2: underline, index }) => {
      const [start, end] = [bodyStart + index, bodyStart + index + whole.length];
      const [line = ""] = text.slice(start + (marks?.length ?? 0), end).split("\n", 1);
      return {
        level: marks?.length ?? (underline?.startsWith("=") ? 1 : 2),
        start,
        end,
        title: line.trim().replace(/ #+$/, "").trim(),
      };
    },
  );
  const found = headings.find((heading) => heading.title.toLowerCase() === title.trim().toLowerCase());
  if (!found) return undefined;
  const next = headings.find(({ level, start }) => start > found.start && level <= found.level);
  return { start: found.end, end: next?.start ?? text.length };
}

/** The item goes at the end of the section, which is created if it is missing. Nothing else changes. */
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
