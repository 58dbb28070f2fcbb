import { ARCHIVE, isStructure } from "../vault/paths.js";

/** Only a `note` is recalled by a prompt or a file. The rest can be searched, and the briefing reads some. */
export type NoteRole = "note" | "open-work" | "archived" | "retired" | "structure" | "withheld";

/** This SQL condition selects the files that may reach a model or a server. `withheld.ts` says which may not. */
export const NOT_WITHHELD = "role != 'withheld'";

/**
 * This list is for SQL. A `retired` note is one that `defrag` or `review` archived, which a plain search leaves out
 * too.
 */
export const PUT_AWAY = "('archived', 'retired', 'withheld')";

const COPY_ENDING = /\.conflict-\d{8}-\d{6}(?:-\d+)?\.md$/;

/** A conflict copy is the other version that a failed `write` or a sync left beside its note. */
export const isConflictCopy = (path: string): boolean => COPY_ENDING.test(path);

/** The result is undefined unless the path is a conflict copy. */
export const originalOf = (path: string): string | undefined =>
  isConflictCopy(path) ? path.replace(COPY_ENDING, ".md") : undefined;

export function roleOf(path: string, type: string | undefined, inMementoVault: boolean): NoteRole {
  if (isConflictCopy(path) || (inMementoVault && path.startsWith(ARCHIVE))) return "archived";
  if (inMementoVault && isStructure(path)) return "structure";
  return type === "open-work" ? "open-work" : "note";
}
