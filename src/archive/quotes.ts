import type { Passage } from "./turns.js";

/** A shorter quote would be found in any conversation. A CJK character counts for its three bytes. */
const MIN_QUOTE_BYTES = 12;
const MAX_QUOTE_CHARS = 2000;

export interface Quote {
  /** The text is as it stands in the conversation. */
  text: string;
  passage: Passage;
}

/** A faithful copy may still differ in spacing, case, emphasis, and the style of quotation marks and dashes. */
function comparable(text: string): { key: string; positions: number[] } {
  let key = "";
  const positions: number[] = [];
  for (let index = 0; index < text.length; index++) {
    const unit = text.charAt(index);
    if (/[\s*`]/.test(unit)) continue;
    key += /['‘’"“”]/.test(unit) ? "'" : /[–—‑]/.test(unit) ? "-" : unit === "‹" ? "<" : unit.toLowerCase().charAt(0);
    positions.push(index);
  }
  return { key, positions };
}

/** The match grows to include the marks that it begins or ends inside, so that code stays code. */
function widen(text: string, start: number, end: number): string {
  const isOdd = (mark: string): boolean => text.slice(start, end).split(mark).length % 2 === 0;
  for (const mark of ["`", "**"]) {
    const opensBefore =
      text.endsWith(mark, start) && text.slice(text.lastIndexOf("\n", start) + 1, start).split(mark).length % 2 === 0;
    if (opensBefore) start -= mark.length;
    if (isOdd(mark) && text.startsWith(mark, end)) end += mark.length;
  }
  return text.slice(start, end);
}

/** Quotes are checked against what was said. A quote lies within one passage, and the last that holds it is cited. */
export function quoteFinder(passages: Passage[]): (quote: string) => Quote | undefined {
  const searchable = passages.map((passage) => ({ passage, ...comparable(passage.text) }));
  return (quote) => {
    const bare = quote.trim().replace(/^(?:\.\.\.|…|> )|(?:\.\.\.|…)$/g, "");
    const wanted = comparable(bare).key.replace(/^'(.*)'$/, "$1");
    if (bare.length > MAX_QUOTE_CHARS) return undefined;
    if (Buffer.byteLength(wanted.replaceAll("[redacted]", "")) < MIN_QUOTE_BYTES) {
      // A terse correction, such as "use pnpm", counts when it is all that the person said.
      const { passage } =
        searchable.findLast(({ key, passage: said }) => key === wanted && said.speaker === "user") ?? {};
      return passage?.text.includes(" ") ? { text: passage.text, passage } : undefined;
    }
    // A quote that stops mid-sentence is often given a full stop.
    for (const key of [wanted, wanted.replace(/[.。]$/, "")]) {
      const found = searchable.findLast((candidate) => candidate.key.includes(key));
      if (!found) continue;
      const at = found.key.indexOf(key);
      const text = widen(found.passage.text, found.positions[at] ?? 0, (found.positions[at + key.length - 1] ?? 0) + 1);
      return { text, passage: found.passage };
    }
    return undefined;
  };
}
