// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what is being removed
const TERMINAL_ESCAPES = /\u001b\[[0-9;?]{0,32}[A-Za-z]/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what is being removed
const CONTROLS = /[\u0000-\u0008\u000e-\u001f\u007f-\u0084\u0086-\u009f\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g;
const LINE_BREAKS = /\r\n|[\r\v\f\u0085\u2028\u2029]/g;

/** The result is well-formed, has `\n` as its only line break, and holds nothing that drives a terminal. */
export function printable(text: string): string {
  return text.toWellFormed().replace(TERMINAL_ESCAPES, "").replace(CONTROLS, "").replace(LINE_BREAKS, "\n");
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, " ").trim();
}

/**
 * The boundary is the nearest position at or before `index` that is not inside a character, as a reader sees
 * characters.
 */
export function characterBoundary(text: string, index: number): number {
  if (index <= 0 || index >= text.length) return Math.max(0, Math.min(index, text.length));
  // Starting the segmenter takes milliseconds, and nothing below U+0300 joins its neighbour.
  if (text.charCodeAt(index) < 0x300 && text.charCodeAt(index - 1) < 0x300) return index;
  const from = Math.max(0, index - 256);
  const segment = new Intl.Segmenter().segment(text.slice(from, index + 2)).containing(index - from);
  const boundary = from + (segment?.index ?? 0);
  return (text.codePointAt(boundary - 1) ?? 0) > 0xffff ? boundary - 1 : boundary;
}

/**
 * The result has at most `max` UTF-16 units, and ends in an ellipsis when cut. Callers must redact first, since half a
 * secret matches no rule.
 */
export function cut(text: string, max: number): string {
  if (text.length <= max) return text;
  const head = text.slice(0, characterBoundary(text, max - 1));
  const lastSpace = head.lastIndexOf(" ");
  return `${(lastSpace > max * 0.8 ? head.slice(0, lastSpace) : head).trimEnd()}…`;
}

/** Both ends are kept, since a log has its command and its verdict there. */
export function cutMiddle(text: string, max: number): string {
  if (text.length <= max) return text;
  const half = Math.floor(max / 2);
  return `${text.slice(0, characterBoundary(text, half))} […] ${text.slice(characterBoundary(text, text.length - half))}`;
}

/** The pieces cover all of the text, and end at a line or a sentence where they can. */
export function* piecesOf(text: string, max: number): Generator<string> {
  let rest = text;
  while (rest.length > max) {
    const lastBreak = Math.max(rest.lastIndexOf("\n", max - 1), rest.lastIndexOf(". ", max - 1));
    const end = lastBreak > max / 2 ? lastBreak + 1 : characterBoundary(rest, max);
    yield rest.slice(0, end);
    rest = rest.slice(end).trimStart();
  }
  if (rest) yield rest;
}

export function cutToBytes(text: string, maxBytes: number): string {
  let kept = text.slice(0, characterBoundary(text, maxBytes));
  while (Buffer.byteLength(kept) > maxBytes) kept = kept.slice(0, characterBoundary(kept, kept.length - 1));
  return kept;
}

/** A POSIX shell reads the result as one word, whatever it holds. */
export function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
