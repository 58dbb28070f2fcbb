import type { Context } from "../config/context.js";
import { redact } from "../core/redact/redact.js";
import { oneLine } from "../core/text.js";
import { type Confirmation, withConfirmation } from "./confirmation.js";
import { withDoubts } from "./doubts.js";
import { parseFrontmatter } from "./frontmatter.js";
import { type Note, parseNote, readNotes } from "./note.js";
import { nameKey, stemOf } from "./paths.js";
import { asBodyText } from "./plain-text.js";
import { setProperties } from "./set-properties.js";
import { readForgotten } from "./tombstones.js";
import { type VaultWriter, writeVault } from "./writer.js";

/* Later sessions add these marks to an existing note. Making a mark again adds nothing. */

const linkTo = (path: string): string => `[[${stemOf(path)}]]`;
const isNamed = (path: string, target: string): boolean => nameKey(stemOf(target)) === nameKey(stemOf(path));

/** A note that is gone, or whose frontmatter we could not write back as it was, is left alone. */
export function markNote(writer: VaultWriter, path: string, mark: (text: string, note: Note) => string): boolean {
  return writer.update(
    path,
    (text) => (text === undefined || parseFrontmatter(text).problem ? undefined : mark(text, parseNote(path, text))),
    "skip",
  );
}

export function withConflicts(text: string, targets: string[]): string {
  return setProperties(text, { "conflicts-with": targets.length > 0 ? targets.map((name) => `[[${name}]]`) : null });
}

/** The note was overturned when its successor was said, which may be long before that is written. */
export function markSuperseded(writer: VaultWriter, path: string, successor: string): void {
  const said = readNotes(writer.context.vault, [successor])[0]?.date;
  const date = new Date(Math.min(said ?? Infinity, Date.now()));
  markNote(writer, path, (text, { supersededBy }) =>
    supersededBy && isNamed(successor, supersededBy)
      ? text
      : setProperties(text, { "superseded-by": linkTo(successor), "superseded-on": date }),
  );
}

export const doubtOverSuccessor = (fate: string): string => `the note that superseded it ${fate}`;

/** The note is recalled again, but what was overturned does not simply become true. */
export function withoutSuccessor(text: string, fate: string): string {
  const current = setProperties(text, { "superseded-by": null, "superseded-on": null });
  return withDoubts(current, "sources", [doubtOverSuccessor(fate)]);
}

export function markConflict(writer: VaultWriter, path: string, conflicting: string): void {
  markNote(writer, path, (text, { conflictsWith }) =>
    conflictsWith.some((target) => isNamed(conflicting, target))
      ? text
      : withConflicts(text, [...conflictsWith, stemOf(conflicting)]),
  );
}

/** A confirmation is a session's evidence for an earlier note. */
export type NoteConfirmation = Omit<Confirmation, "sessionId"> & { path: string };

/** The caller commits. */
export async function confirmNotes(
  context: Context,
  sessionId: string,
  confirmations: NoteConfirmation[],
): Promise<void> {
  if (confirmations.length === 0) return;
  await writeVault(context, (writer) => {
    if (readForgotten(context.vault).hasSession(sessionId)) return;
    writer.describe(`Confirm ${confirmations.map(({ path }) => stemOf(path)).join(", ")}`);
    for (const { path, time, quote, detail, certainty } of confirmations) {
      markNote(writer, path, (text) =>
        withConfirmation(text, {
          sessionId,
          time,
          certainty,
          quote: quote && asBodyText(redact(quote)),
          detail: detail && asBodyText(oneLine(redact(detail))),
        }),
      );
    }
  });
}
