import { oneLine } from "../core/text.js";
import { reasonsOfKind } from "./doubts.js";
import type { Properties } from "./note-text.js";

/*
 * A note goes from no mark to `not-on` to `merged-into`, and never back. Machines that know more or less of a repository
 * therefore cannot set and lift the mark in turns.
 */

export const NOT_ON = "not-on";
export const BRANCH_LINES = "branch-lines";
export const MERGED_INTO = "merged-into";

/** This is the code that a note is about and the trunk lacks. */
export interface UnmergedWork {
  trunk: string;
  /** These are short hashes of a few lines that the branch added, or with a minus of lines that it removed. */
  lines: string[];
}

export const unmergedProperties = ({ trunk, lines }: UnmergedWork): Properties => ({
  [NOT_ON]: trunk,
  [BRANCH_LINES]: lines.length > 0 ? lines : undefined,
});

/** The result names the trunk that lacks the note's code. A note that was kept after its branch went holds without it. */
export function notOnOf(properties: Record<string, unknown>): string | undefined {
  const trunk = properties[NOT_ON];
  if (typeof trunk !== "string" || properties[MERGED_INTO]) return undefined;
  return reasonsOfKind(properties.dismissed, "branch").length > 0 ? undefined : oneLine(trunk) || undefined;
}
