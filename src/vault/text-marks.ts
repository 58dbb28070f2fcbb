/*
 * A mark recognises a text without holding it: `<length>:<opening>:<hash>`, all of its letters and digits alone, so that
 * it is found whatever its case, spacing, Markdown or escapes. The opening has only 16 bits. It says where hashing is
 * worth the time, and is no help in guessing the words.
 */

export const FORGOTTEN = "(forgotten)";

/** A shorter text would be found inside any other, so it counts only as a whole sentence. */
export const OPENING_UNITS = 12;
const SHORT_SENTENCE_UNITS = 30;
const BASE = 31;
const LEADING_POWER = Array.from({ length: OPENING_UNITS }).reduce<number>((power) => Math.imul(power, BASE), 1);
const SENTENCE_END = /(?<=[.!?]["')*`]{0,3})[ \t]+|(?<=[。！？])|\s*\n\s*/g;

export type Span = [start: number, end: number];

/** `node:crypto` is loaded here, since a hook whose vault has forgotten nothing should not wait for it. */
export const hashText = (text: string): string =>
  process.getBuiltinModule("node:crypto").hash("sha256", `forgotten\n${text}`).slice(0, 20);

/** The result has the same length, so that positions hold. A sigma's lower case depends on what follows it. */
const lowered = (text: string): string =>
  text.replaceAll("&lt;", "    ").replaceAll("İ", "i").toLowerCase().replaceAll("ς", "σ");

export const lettersOf = (text: string): string => lowered(text).replace(/[^\p{L}\p{N}\p{M}]+/gu, "");

/** The result gives the position in the text of each unit of `lettersOf(text)`. */
function positionsIn(text: string): number[] {
  const positions: number[] = [];
  for (const { 0: run, index } of lowered(text).matchAll(/[\p{L}\p{N}\p{M}]+/gu))
    for (let at = 0; at < run.length; at++) positions.push(index + at);
  return positions;
}

/** "Port 80" is not in "port 8080". */
const splitsWord = (text: string, at: number): boolean => at > 0 && /^[a-z\d]{2}$/i.test(text.slice(at - 1, at + 1));

const roll = (hash: number, unit: number): number => (Math.imul(hash, BASE) + unit) | 0;
const fold = (hash: number): number => (hash ^ (hash >>> 16)) & 0xffff;

/** A text with no letter or digit has no mark. */
export function markOf(text: string): string | undefined {
  const key = lettersOf(text);
  if (key === "") return undefined;
  let opening = 0;
  for (let at = 0; key.length >= OPENING_UNITS && at < OPENING_UNITS; at++) opening = roll(opening, key.charCodeAt(at));
  return `${key.length}:${fold(opening)}:${hashText(key)}`;
}

export const marksOf = (texts: Iterable<string>): string[] => [...new Set([...texts].flatMap((t) => markOf(t) ?? []))];

function sentenceSpans(text: string): Span[] {
  const spans: Span[] = [];
  let start = 0;
  for (const { 0: gap, index } of text.matchAll(SENTENCE_END)) {
    if (index > start) spans.push([start, index]);
    start = index + gap.length;
  }
  return start < text.length ? [...spans, [start, text.length]] : spans;
}

export const sentencesOf = (text: string): string[] => sentenceSpans(text).map((span) => text.slice(...span));

/** The finder locates marked texts inside others, in one pass however many marks there are. */
export class MarkFinder {
  private readonly hashes = new Set<string>();
  private readonly lengthsByOpening = new Map<number, Set<number>>();
  private readonly sentenceLengths = new Set<number>();

  /** A short one of the `sentences`, such as a heading, is found only where it is a whole sentence again. */
  constructor(marks: Iterable<string>, sentences: Iterable<string> = []) {
    for (const mark of marks) this.add(mark, OPENING_UNITS);
    for (const mark of sentences) this.add(mark, SHORT_SENTENCE_UNITS);
  }

  private add(mark: string, wholeBelow: number): void {
    const [units, start, hash = ""] = mark.split(":");
    const [length, opening] = [Number(units), Number(start)];
    this.hashes.add(hash);
    if (length < wholeBelow) this.sentenceLengths.add(length);
    else this.lengthsByOpening.set(opening, (this.lengthsByOpening.get(opening) ?? new Set()).add(length));
  }

  /** Each span runs from the first letter of a marked text to its last. The spans are in order, and may overlap. */
  find(text: string): Span[] {
    if (this.hashes.size === 0) return [];
    const key = lettersOf(text);
    const spans: Span[] = [];
    let positions: number[] | undefined;
    const look = (start: number, length: number): void => {
      if (start + length > key.length) return;
      positions ??= positionsIn(text);
      const span: Span = [positions[start] ?? 0, (positions[start + length - 1] ?? 0) + 1];
      if (span.some((edge) => splitsWord(text, edge))) return;
      if (this.hashes.has(hashText(key.slice(start, start + length)))) spans.push(span);
    };
    for (let at = 0, hash = 0; at < key.length; at++) {
      hash = roll(hash, key.charCodeAt(at));
      if (at >= OPENING_UNITS) hash = (hash - Math.imul(key.charCodeAt(at - OPENING_UNITS), LEADING_POWER)) | 0;
      const start = at - OPENING_UNITS + 1;
      const lengths = start >= 0 ? this.lengthsByOpening.get(fold(hash)) : undefined;
      if (lengths) for (const length of lengths) look(start, length);
    }
    let start = 0;
    for (const sentence of this.sentenceLengths.size > 0 ? sentencesOf(text) : []) {
      const { length } = lettersOf(sentence);
      if (this.sentenceLengths.has(length)) look(start, length);
      start += length;
    }
    return spans.sort((a, b) => a[0] - b[0]);
  }

  holds(text: string): boolean {
    return this.find(text).length > 0;
  }

  /** `FORGOTTEN` replaces every sentence that a marked text is part of. */
  withoutSentences(text: string): string {
    const found = this.find(text);
    if (found.length === 0) return text;
    const sentences = sentenceSpans(text);
    const widen = ([start, end]: Span): Span => [
      sentences.findLast(([from]) => from <= start)?.[0] ?? start,
      sentences.find(([, to]) => to >= end)?.[1] ?? end,
    ];
    return cutOut(text, found.map(widen));
  }
}

/** One `FORGOTTEN` replaces each run of the spans, which must be in order. */
export function cutOut(text: string, spans: Span[]): string {
  let [result, done] = ["", 0];
  for (const [start, end] of spans) {
    const between = text.slice(done, Math.max(start, done));
    if (done === 0 || between.trim() !== "") result += between + FORGOTTEN;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}
