/** A stretch of text, `end` excluded. */
export type Span = readonly [start: number, end: number];

export const REDACTED = "[REDACTED]";

/** Where a match lies. */
export function spanOf(match: RegExpExecArray): Span {
  return [match.index, match.index + match[0].length];
}

/** Replaces each span, and overlapping or touching spans as one. */
export function replaceSpans(text: string, spans: readonly Span[], replacement: string): string {
  let result = "";
  let copied = -1;
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    if (start > copied) result += text.slice(Math.max(copied, 0), start) + replacement;
    copied = Math.max(copied, end);
  }
  return result + text.slice(Math.max(copied, 0));
}
