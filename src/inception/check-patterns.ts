import type { Context } from "../config/context.js";
import { redact } from "../core/redact/redact.js";
import { plural } from "../core/text.js";
import { refreshForHooks } from "../notes/edit.js";
import { withDoubts } from "../vault/doubts.js";
import { readNoteText } from "../vault/note.js";
import { stemOf } from "../vault/paths.js";
import { writeVault } from "../vault/writer.js";
import { currentPatterns, type Pattern } from "./read-patterns.js";

export interface CheckedPattern {
  path: string;
  /** The list is empty when the pattern's sources stand again. */
  reasons: string[];
}

/** A source that is gone is counted, never named: its name may be what was to be forgotten. */
function doubtsAbout({ sources }: Pattern): string[] {
  const gone = sources.filter(({ path }) => !path).length;
  const superseded = sources.flatMap(({ path, successor }) =>
    path && successor ? redact(`its source ${stemOf(path)} was superseded by ${stemOf(successor)}`) : [],
  );
  if (gone === 0) return superseded;
  return [...superseded, `${gone} of its sources ${gone === 1 ? "was" : "were"} forgotten or deleted`];
}

/**
 * A pattern that has lost a source is marked as doubtful, and the mark is lifted when the source is back. The result
 * lists the patterns that changed. The check calls no model and takes the vault's lock itself, and the caller commits.
 */
export async function checkPatterns(context: Context): Promise<CheckedPattern[]> {
  const patterns = await currentPatterns(context);
  const isOutdated = ({ path, reasons }: CheckedPattern): boolean => {
    const text = readNoteText(context.vault, path);
    return withDoubts(text, "sources", reasons) !== text;
  };
  const outdated = patterns
    .filter(({ isRetired }) => !isRetired)
    .map((pattern) => ({ path: pattern.note.path, reasons: doubtsAbout(pattern) }))
    .filter(isOutdated);
  if (outdated.length === 0) return [];
  const changed = await writeVault(context, (writer) => {
    writer.describe(`Check the sources of ${plural(outdated.length, "pattern")}`);
    return outdated.filter(({ path, reasons }) =>
      writer.update(path, (text) => text && withDoubts(text, "sources", reasons), "skip"),
    );
  });
  await refreshForHooks(context);
  return changed;
}
