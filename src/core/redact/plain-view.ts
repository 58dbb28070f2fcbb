import type { Span } from "./span.js";

/** A view shows text as a reader would see it, and maps back to the bytes that it came from. */
export interface PlainView {
  text: string;
  toSource: (span: Span) => Span;
}

/** This character stands for an escaped line break. It ends a word as a real one does, but not a quoted string. */
const ESCAPED_BREAK = "\v";

const COLOUR_CODE = String.raw`(?:\x1b|\\{1,8}(?:u001[bB]|x1[bB]|033|e))(?:\[[0-9;:?]{0,40}[A-Za-z]|\(B)`;
const INVISIBLE = String.raw`[\0\u00ad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]`;
// Escaped quotes stay: the number of backslashes tells which quote closes a value.
const JSON_ESCAPE = String.raw`\\{1,8}(?:([nrt/])|u([0-9a-fA-F]{4}))`;
const DISGUISE = new RegExp(`${COLOUR_CODE}|${INVISIBLE}+|${JSON_ESCAPE}`, "g");
const UNSEEN = new RegExp(`${COLOUR_CODE}|${INVISIBLE}+`, "g");
/** Every disguise starts with a backslash, a control character or one beyond ASCII. */
const MAY_DISGUISE = /[^\t\n\r -[\]-~]/;
const IS_INVISIBLE = new RegExp(INVISIBLE);

/** The view drops terminal colour codes and invisible characters, and decodes JSON escapes. */
export function plainView(source: string): PlainView {
  if (!MAY_DISGUISE.test(source)) return { text: source, toSource: (span) => span };
  // From viewOffsets[i] on, the source is ahead of the view by shifts[i].
  const viewOffsets = [0];
  const shifts = [0];
  let shift = 0;
  const text = source.replace(DISGUISE, (disguise, letter: string | undefined, hex: string | undefined, at: number) => {
    const plain = decode(letter, hex);
    viewOffsets.push(at - shift + plain.length);
    shift += disguise.length - plain.length;
    shifts.push(shift);
    return plain;
  });
  const shiftAt = (offset: number) => shifts[lastAtOrBefore(viewOffsets, offset)] ?? 0;
  // Codes that only touch a span stay outside it, so colours still open and close.
  const endOf = (end: number) => {
    const before = lastAtOrBefore(viewOffsets, end - 1);
    const last = end - 1 + (shifts[before] ?? 0);
    const endsInEscape = viewOffsets[before + 1] === end && source[last] === "\\" && text[end - 1] !== "\\";
    return end + (shifts[endsInEscape ? before + 1 : before] ?? 0);
  };
  return { text, toSource: ([start, end]) => [start + shiftAt(start), endOf(end)] };
}

/**
 * In this second view, what cannot be seen separates words, and a backslash stays a backslash. Offsets do not change.
 */
export function spacedView(source: string): string {
  return source.replace(UNSEEN, (unseen) => " ".repeat(unseen.length));
}

function decode(letter: string | undefined, hex: string | undefined): string {
  if (letter === "/") return "/";
  if (letter) return letter === "t" ? "\t" : ESCAPED_BREAK;
  if (!hex) return "";
  const character = String.fromCharCode(Number.parseInt(hex, 16));
  return IS_INVISIBLE.test(character) ? "" : character;
}

function lastAtOrBefore(sorted: readonly number[], limit: number): number {
  let low = 0;
  let high = sorted.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((sorted[middle] ?? 0) <= limit) low = middle;
    else high = middle - 1;
  }
  return low;
}
