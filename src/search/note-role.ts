/** Only a `note` is recalled by a prompt or a file. The rest can be searched, and the briefing reads some. */
export type NoteRole = "note" | "open-work" | "archived" | "structure";

/** The text that a failed `write` left beside its note. */
export const isConflictCopy = (path: string): boolean => /\.conflict-\d{8}-\d{6}(?:-\d+)?\.md$/.test(path);

export function roleOf(path: string, type: string | undefined, inMementoVault: boolean): NoteRole {
  if (isConflictCopy(path) || (inMementoVault && path.startsWith("archive/"))) return "archived";
  if (inMementoVault && /^(?:(?:fleeting|projects|core)\/|(?:Home|memory)\.md$)/.test(path)) return "structure";
  return type === "open-work" ? "open-work" : "note";
}
