import { matchesOf } from "./scan.js";
import { type Span, spanOf } from "./span.js";

const TAG = /<(\/?)private(\s[^<>]*)?>/gi;
const TYPE_NAME_BEFORE = /\b[A-Z]\w*$/;

/**
 * A span covers the text in `<private>` tags and the tags themselves. An unclosed tag takes the rest of the text. What
 * only looks like a tag takes nothing, unless a real closing tag follows and so shows that it was meant.
 */
export function findPrivateText(text: string): Span[] {
  if (!text.includes("<")) return [];
  const spans: Span[] = [];
  let depth = 0;
  let opened = 0;
  let lookalike: number | undefined;
  for (const tag of matchesOf(text, TAG)) {
    const [start, end] = spanOf(tag);
    const closes = tag[1] === "/";
    if (isLookalike(text, tag)) {
      if (!closes && depth === 0) lookalike = start;
    } else if (!closes) {
      if (depth++ === 0) opened = start;
    } else if (depth > 0) {
      if (--depth === 0) spans.push([opened, end]);
    } else if (lookalike !== undefined) {
      spans.push([lookalike, end]);
      lookalike = undefined;
    }
  }
  if (depth > 0) spans.push([opened, text.length]);
  return spans;
}

/**
 * A lookalike is a mention in a code span, a placeholder such as `<private key>`, an empty element, or `PKey<Private>`.
 */
function isLookalike(text: string, tag: RegExpExecArray): boolean {
  const [start, end] = spanOf(tag);
  const attributes = tag[2]?.trim() ?? "";
  if (text[start - 1] === "`" && text[end] === "`") return true;
  if (attributes !== "") return attributes.endsWith("/") || !attributes.includes("=");
  return tag[0] === "<Private>" && TYPE_NAME_BEFORE.test(text.slice(Math.max(0, start - 40), start));
}
