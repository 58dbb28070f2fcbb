import type { Span } from "./span.js";

/** A value follows a name or a flag, and is held without its quotes. */
export interface Value {
  text: string;
  span: Span;
  quoted: boolean;
}

/** These scripts put no space after a word, so one of their characters ends a value. */
export const CJK = String.raw`\u0e00-\u0e7f\u3041-\u9fff\uac00-\ud7af`;

const OPENING_QUOTE = /[brfu$@]?(\\{0,7})(["'`“‘])/y;
const EMPHASIS = /(\*{1,3}|_{1,2})([^\s*_"'`]\S{0,254}?)\1(?![^\s.,;:)|<])/y;
const CLOSING_QUOTES: Readonly<Record<string, string>> = { "“": "”", "‘": "’" };
/** The lookahead only saves time, since no ending starts with a word's character. */
const WORD_END = new RegExp(
  String.raw`(?!\w)(?:(?<=[!-~])[${CJK}]|[\s"'\x60»”\u3001-\u3011（），；！]|<br|&lt;|\\+["'\s]|&(?:&|[\w.-]{1,40}=)|[;,][\w.-]{1,40}=|;[A-Z][a-z]+ [A-Z]\w+=|<\/|\[REDACTED\]|$)`,
);
const TRAILING_PUNCTUATION = ",;.:)]}>\\";

/**
 * Every name in a text has its value read, so only this much is looked at before a value is judged.
 * `fullSpan` reads the rest of one that turned out to be a secret.
 */
const MAX_JUDGED = 256;

/** The value is the quoted string or the bare word at `start`. */
export function readValue(text: string, start: number): Value {
  OPENING_QUOTE.lastIndex = start;
  const opening = OPENING_QUOTE.exec(text);
  if (!opening) return readEmphasis(text, start) ?? readWord(text, start);
  const { 0: opener, 1: escapes = "", 2: quote = "" } = opening;
  const from = start + opener.length;
  const ahead = text.slice(from, from + MAX_JUDGED);
  const length = quotedLength(ahead, CLOSING_QUOTES[quote] ?? quote, escapes.length);
  if (length === undefined) return readWord(text, from);
  return { text: ahead.slice(0, length), span: [from, from + length], quoted: true };
}

/**
 * The span reaches the very end of the value. The caller must go on after it, or long words would be read again and
 * again.
 */
export function fullSpan(text: string, { span: [start, end], quoted }: Value): Span {
  if (quoted || end - start < MAX_JUDGED) return [start, end];
  return [start, end + text.slice(end).search(WORD_END)];
}

function readEmphasis(text: string, start: number): Value | undefined {
  EMPHASIS.lastIndex = start;
  const { 1: marks, 2: word } = EMPHASIS.exec(text) ?? [];
  if (!marks || !word) return undefined;
  return { text: word, span: [start + marks.length, start + marks.length + word.length], quoted: false };
}

function readWord(text: string, start: number): Value {
  const ahead = text.slice(start, start + MAX_JUDGED);
  let length = ahead.search(WORD_END);
  if (length < MAX_JUDGED) while (length > 0 && TRAILING_PUNCTUATION.includes(ahead.charAt(length - 1))) length--;
  return { text: ahead.slice(0, length), span: [start, start + length], quoted: false };
}

/** A string inside a JSON string opens with `\"`; it closes at a quote that is escaped to the same depth. */
function quotedLength(ahead: string, quote: string, escapes: number): number | undefined {
  let backslashes = 0;
  for (let i = 0; i < ahead.length && ahead[i] !== "\n"; i++) {
    if (ahead[i] === quote && backslashes % (2 * escapes + 2) === escapes) return i - escapes;
    backslashes = ahead[i] === "\\" ? backslashes + 1 : 0;
  }
  return undefined;
}
