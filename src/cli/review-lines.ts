import { cut, oneLine, plural, printable } from "../core/text.js";
import { localDay } from "../core/time.js";
import { CONCERNS, type Concern, type ReviewItem } from "../upkeep/review/queue.js";
import { saysWrong } from "../vault/feedback.js";
import { readNote, readNoteText } from "../vault/note.js";
import { claimOf, quotesOf } from "../vault/note-text.js";
import type { Output } from "./output.js";

const CLAIM_CHARS = 900;
const QUOTE_CHARS = 300;
const DIFFERING_LINES = 20;
const HEADINGS: Record<Concern, string> = {
  versions: "In two versions",
  wrong: "Marked wrong, and out of recall",
  conflicting: "Conflicting",
  doubtful: "Doubtful",
  new: "New",
};

const indented = (text: string, mark = "  "): string[] =>
  printable(text)
    .split("\n")
    .map((line) => mark + line);

function reasonsOf({ doubt, conflicts_with: conflicts, supersedes, copies }: ReviewItem): string[] {
  const reasons = [
    ...copies.map((copy) => `other version: ${copy}`),
    ...conflicts.map((name) => `conflicts with ${name}`),
    ...supersedes.map((older) => `supersedes ${older}`),
    ...(doubt ? [saysWrong(doubt) ? doubt : `doubtful: ${doubt}`] : []),
  ];
  return reasons.map(oneLine);
}

/** Each note appears once, under its most urgent concern. */
export function queueLines(items: ReviewItem[], output: Output): string[] {
  if (items.length === 0) return ["Nothing to review."];
  return CONCERNS.flatMap((concern) => {
    const group = items.filter(({ concerns }) => concerns[0] === concern);
    const lines = group.flatMap((item) => [
      `  ${output.style("cyan", oneLine(item.id))}  ${item.title}`,
      ...reasonsOf(item).map((reason) => `    ${reason}`),
    ]);
    return group.length > 0
      ? [output.style("bold", `${HEADINGS[concern]}: ${plural(group.length, "note")}`), ...lines]
      : [];
  });
}

function noteLines(vault: string, path: string, output: Output): string[] {
  const { title, type, project, certainty, date, body, validityContext } = readNote(vault, path);
  const facts = [type, project, certainty && `certainty ${certainty}`, date && localDay(date)].filter(Boolean);
  return [
    output.style("bold", title),
    `${output.style("cyan", oneLine(path))}  ${output.style("dim", facts.join(" · "))}`,
    ...indented(cut(claimOf(body), CLAIM_CHARS)),
    ...(validityContext ? [`  Holds ${validityContext}`] : []),
    ...quotesOf(body)
      .slice(0, 2)
      .flatMap((quote) => indented(cut(quote, QUOTE_CHARS), "  > ")),
  ];
}

function differenceLines(vault: string, path: string, copy: string, output: Output): string[] {
  const [ours = [], theirs = []] = [path, copy].map((file) => readNoteText(vault, file).split(/\r?\n/));
  const only = (lines: string[], others: string[], mark: string): string[] => {
    const known = new Set(others);
    const own = lines.filter((line) => !known.has(line));
    const more = own.length > DIFFERING_LINES ? [`    and ${own.length - DIFFERING_LINES} more`] : [];
    return [...own.slice(0, DIFFERING_LINES).flatMap((line) => indented(cut(line, CLAIM_CHARS), mark)), ...more];
  };
  return [
    output.style("yellow", "Only in this version:"),
    ...only(ours, theirs, "  - "),
    output.style("yellow", `Only in ${oneLine(copy)}:`),
    ...only(theirs, ours, "  + "),
  ];
}

export const reinstatedLine = (path: string): string =>
  `${oneLine(path)} is no longer superseded. It is doubtful until you keep it.`;

/** The lines show all that a person needs to judge one note. */
export function itemLines(vault: string, item: ReviewItem, output: Output): string[] {
  const { path, doubt, copies, conflicts_with: conflicts, supersedes } = item;
  const beside = (heading: string, others: string[]): string[] =>
    others.flatMap((other) => [
      output.style("yellow", heading),
      ...noteLines(vault, other, output).map((line) => `  ${line}`),
    ]);
  return [
    ...noteLines(vault, path, output),
    ...(doubt ? [output.style("yellow", `${saysWrong(doubt) ? "Out of recall" : "Doubtful"}: ${doubt}`)] : []),
    ...beside("It conflicts with:", conflicts),
    ...beside("It supersedes:", supersedes),
    ...copies.filter((copy) => copy !== path).flatMap((copy) => differenceLines(vault, path, copy, output)),
  ];
}
