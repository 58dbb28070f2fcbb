import { posix } from "node:path";
import { parseBasis } from "../../checkout/facts.js";
import { escapeRegExp, isDistinctive, wordOf } from "../../checkout/identifiers.js";
import { isInside } from "../../core/files.js";
import { type Note, readNotes } from "../../vault/note.js";
import type { DigestPart } from "../digest-part.js";
import type { DistilContext } from "../distil-context.js";

const MAX_READ = 300;
const MAX_SHOWN = 5;

/** The score is 0 if the part touches nothing that the note rests on. What the doubt itself names counts most. */
function contactWith(note: Note, { files }: DigestPart, text: string): number {
  const { facts, unnamed = [] } = parseBasis(note.restsOn);
  const all = [...facts, ...unnamed];
  const isWritten = (word: string, after = "(?![\\w-])"): boolean =>
    new RegExp(`(?<![\\w-])${escapeRegExp(word)}${after}`).test(text);
  const paths = [...note.files, ...all.filter(({ kind }) => kind !== "dependency").map(({ file }) => file)].filter(
    (path) => files.some((file) => isInside(path, file)) || (/[./]/.test(path) && isWritten(posix.basename(path))),
  );
  const names = all.flatMap((fact) => {
    if (fact.kind === "file") return [];
    // A plain word such as `total` is code only where it is called or set in backticks.
    const isPlain = fact.kind === "name" && !isDistinctive(wordOf(fact.name));
    return isWritten(wordOf(fact.name), isPlain ? "[(`]" : undefined) ? fact.name : [];
  });
  const reasons = note.doubts.join("\n");
  return [...new Set([...paths, ...names])].reduce((sum, subject) => sum + (reasons.includes(subject) ? 3 : 1), 0);
}

/** The result holds the doubtful notes that rest on something which this part of a session worked on or spoke of. */
export function touchedDoubtfulNotes({ vault, index, project, part }: DistilContext): Note[] {
  const text = part.passages.map((passage) => passage.text).join("\n");
  return readNotes(vault, index.doubtfulPaths(project.name, MAX_READ))
    .map((note) => ({ note, contact: contactWith(note, part, text) }))
    .filter(({ contact }) => contact > 0)
    .sort((a, b) => b.contact - a.contact)
    .slice(0, MAX_SHOWN)
    .map(({ note }) => note);
}
