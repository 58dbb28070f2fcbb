import { maskCode } from "./markdown-code.js";

/** The author does not see comments in Obsidian, and so did not mean to share them. */
const COMMENT = /[ \t]*(?:<!--[\s\S]*?-->|%%[\s\S]*?%%)/g;

/** A comment may hold code, and code may show a comment. */
export function withoutHiddenText(text: string): string {
  return [...maskCode(text).matchAll(COMMENT)].reduceRight(
    (rest, { index, 0: comment }) => rest.slice(0, index) + rest.slice(index + comment.length),
    text,
  );
}
