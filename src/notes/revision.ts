import { redact } from "../core/redact/redact.js";
import { lineEndOf } from "../vault/sections.js";

const linesOf = (text: string): string[] => text.split(/(?<=\n)/);
const bare = (line: string): string => line.replace(/\r?\n$/, "");

/** The runs of lines that redaction would change. Blank lines do not end a run. */
function sensitiveRuns(text: string): string[][] {
  const surviving = new Set(linesOf(redact(text)).map(bare));
  const runs: string[][] = [[]];
  for (const line of linesOf(text).map(bare)) {
    if (line.trim() === "") continue;
    if (!surviving.has(line)) runs.at(-1)?.push(line);
    else if (runs.at(-1)?.length) runs.push([]);
  }
  return runs.filter((run) => run.length > 0);
}

/** The numbers of the lines of `revised` that carry over what redaction would take from `original`. */
function carriedOver(original: string, revised: string[]): Set<number> {
  const filled = revised.flatMap((line, number) => (line.trim() === "" ? [] : [{ text: bare(line), number }]));
  const places = new Map<string, number[]>();
  for (const [place, { text }] of filled.entries()) {
    if (!places.has(text)) places.set(text, []);
    places.get(text)?.push(place);
  }
  const kept = new Set<number | undefined>();
  for (const run of sensitiveRuns(original)) {
    // Whole if it can be, so that the `<private>` of an old passage does not vouch for a new one.
    const start = places
      .get(run[0] ?? "")
      ?.find((at) => !kept.has(filled[at]?.number) && run.every((text, step) => filled[at + step]?.text === text));
    const found = run.flatMap((text, step) => (start === undefined ? (places.get(text) ?? []) : [start + step]));
    for (const place of found) kept.add(filled[place]?.number);
  }
  return new Set([...kept].filter((number) => number !== undefined));
}

/** Redacts a new version of a text, except for the lines that the original had: those are the user's own. */
export function redactRevision(original: string, revised: string): string {
  const lines = linesOf(revised);
  const kept = carriedOver(original, lines);
  let [result, stretch] = ["", ""];
  lines.forEach((line, number) => {
    if (kept.has(number)) [result, stretch] = [result + (stretch && redact(stretch)) + line, ""];
    else stretch += line;
  });
  return result + redact(stretch);
}

/**
 * Gives each unchanged line of `revised` the bytes and the line end that it has on disk, and each new one the file's
 * line end. `stored` is the file as the door edits it, and `shown` the same as a reader was given it.
 */
export function inStoredForm(revised: string, stored: string, shown: string): string {
  const storedLines = linesOf(stored);
  const originals = new Map<string, string[]>();
  linesOf(shown).forEach((line, number) => {
    const forms = originals.get(bare(line)) ?? [];
    forms.push(storedLines[number] ?? line);
    originals.set(bare(line), forms);
  });
  for (const forms of originals.values()) forms.reverse();
  const lineEnd = lineEndOf(stored);
  return linesOf(revised)
    .map((line) => {
      const original = originals.get(bare(line))?.pop() ?? bare(line);
      if (!line.endsWith("\n")) return bare(original);
      return original.endsWith("\n") ? original : original + lineEnd;
    })
    .join("");
}
