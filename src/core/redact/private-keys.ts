import { matchesOf } from "./scan.js";
import { type Span, spanOf } from "./span.js";

const MARKER = /-{4,5} ?(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}/g;
const PUTTY_KEY =
  /(?<=Private-Lines: \d{1,3}\s{1,2})(?:[A-Za-z0-9+/=]{1,80}\s{1,2}(?!Private-)){0,200}[A-Za-z0-9+/=]{4,80}/g;
const BASE64_RUN = /[A-Za-z0-9+/=]+/g;
const ARMOUR_HEADER = /(?:Proc-Type|DEK-Info|Version|Comment): [^\n\v]{0,100}/g;

/** A line of a key is at least this long, and a word of prose is not. */
const KEY_LINE = 20;
/** The gap between two lines of a key has room for indentation, quotes, comment marks and line numbers. */
const MAX_GAP = 40;
const FILLER = /^[^A-Za-z]*$/;

/** PEM, OpenSSH, PGP and PuTTY private keys are found even when their start or end was cut off. */
export function* findPrivateKeys(text: string): Iterable<Span> {
  if (text.includes("Private-Lines: ")) {
    for (const key of matchesOf(text, PUTTY_KEY)) yield spanOf(key);
  }
  if (!text.includes("PRIVATE KEY")) return;
  const markers = matchesOf(text, MARKER);
  for (const [i, marker] of markers.entries()) {
    const end = marker.index + marker[0].length;
    const previous = markers[i - 1];
    const next = markers[i + 1];
    if (marker[1] === "BEGIN") {
      const body = text.slice(end, next?.index).replace(ARMOUR_HEADER, (header) => " ".repeat(header.length));
      const length = leadingKeyLength(body);
      const isWhole = next?.[1] === "END" && (length > 0 ? body.length - length < 4096 : isShortBody(body));
      if (isWhole) yield [marker.index, next.index + next[0].length];
      else if (length > 0) yield [marker.index, end + length];
    } else if (previous?.[1] !== "BEGIN") {
      const length = trailingKeyLength(text.slice(previous ? previous.index + previous[0].length : 0, marker.index));
      if (length > 0) yield [marker.index - length, end];
    }
  }
}

function isShortBody(body: string): boolean {
  return /^[A-Za-z0-9+/=]{6,}$/.test(body.replace(/[\n\r\v.]/g, "").trim());
}

/** The result is how far the lines of a key reach from the start of `body`. */
function leadingKeyLength(body: string): number {
  let length = 0;
  for (const { 0: run, index } of matchesOf(body, BASE64_RUN)) {
    const gap = body.slice(length, index);
    if (!FILLER.test(gap) || gap.length > (length === 0 ? 8 * MAX_GAP : MAX_GAP)) break;
    const end = index + run.length;
    const isLastLine = length > 0 && /^\r?[\n\v]{1,2}$/.test(gap) && /^(?:[\r\n\v"'\\.…]|$)/.test(body.charAt(end));
    if (run.length >= KEY_LINE || (isLastLine && /[\dA-Z=+/]/.test(run.slice(1)))) length = end;
  }
  return length;
}

/** The result is how far the lines of a key reach back from the end of `body`. */
function trailingKeyLength(body: string): number {
  let start = body.length;
  for (const { 0: run, index } of matchesOf(body, BASE64_RUN).reverse()) {
    // The last line of a key may be short, so the first gap may hold letters.
    const gap = body.slice(index + run.length, start);
    if (start === body.length ? gap.length > 2 * MAX_GAP : gap.length > MAX_GAP || !FILLER.test(gap)) break;
    if (run.length >= 2 * KEY_LINE || (start < body.length && run.length >= KEY_LINE)) start = index;
  }
  return body.length - start;
}
