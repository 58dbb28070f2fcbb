/** A span is a stretch of text that excludes `end`. */
export type Span = readonly [start: number, end: number];

export const REDACTED = "[REDACTED]";

export function spanOf(match: RegExpExecArray): Span {
  return [match.index, match.index + match[0].length];
}

/** Spans that overlap or touch are replaced as one. */
export function replaceSpans(
  text: string,
  spans: readonly Span[],
  replacement: string | ((removed: string) => string),
): string {
  const merged: [number, number][] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  let result = "";
  let copied = 0;
  for (const [start, end] of merged) {
    result +=
      text.slice(copied, start) + (typeof replacement === "string" ? replacement : replacement(text.slice(start, end)));
    copied = end;
  }
  return result + text.slice(copied);
}
