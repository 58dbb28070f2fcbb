import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Context, isRunByAgent } from "../../config/context.js";
import { MementoError } from "../../core/errors.js";
import { oneLine, plural } from "../../core/text.js";
import { refuseSymlink } from "../../notes/chosen-path.js";
import { type Edited, editVault } from "../../notes/edit.js";
import { makeMoves } from "../../notes/journalled-moves.js";
import { moveToTrash, placeInTrash } from "../../notes/trash.js";
import { withFreshIndex } from "../../search/fresh-index.js";
import { isConflictCopy, originalOf } from "../../search/note-role.js";
import { markNote } from "../../vault/beliefs.js";
import { withDoubtsDismissed } from "../../vault/doubts.js";
import { isUsersMark } from "../../vault/feedback.js";
import { hasValidFrontmatter } from "../../vault/frontmatter.js";
import { isUnreviewed, readNote, readNoteText } from "../../vault/note.js";
import { idOf } from "../../vault/paths.js";
import { setProperties } from "../../vault/set-properties.js";
import type { VaultWriter } from "../../vault/writer.js";
import { archiveNote } from "../archive.js";
import { liftSettledConflicts } from "./conflicts.js";
import { conflictCopies } from "./queue.js";
import { reinstate, replacedBy } from "./replaced.js";

/** A note that nothing was asked about keeps every byte. */
function pass(writer: VaultWriter, path: string): void {
  markNote(writer, path, (text, note) =>
    isUnreviewed(note) || note.doubts.length > 0 || note.conflictsWith.length > 0
      ? setProperties(withDoubtsDismissed(text), { "conflicts-with": null, reviewed: new Date() })
      : text,
  );
}

/**
 * A note that the person keeps stops being new, doubtful or flagged. Its other versions go to the trash, and a conflict
 * copy that is kept takes its note's place.
 */
export async function keepNote(context: Context, chosen: string): Promise<Edited & { trashed: string[] }> {
  const path = originalOf(chosen) ?? chosen;
  const copies = (await withFreshIndex(context, conflictCopies)).get(path) ?? [];
  if (copies.length === 0) hasValidFrontmatter(readNoteText(context.vault, chosen));
  return editVault(context, (writer) => {
    const others = [path, ...copies].filter((other) => other !== chosen && existsSync(join(context.vault, other)));
    if (
      isRunByAgent(context) &&
      [chosen, ...others].some((one) => readNote(context.vault, one).doubts.some(isUsersMark))
    )
      throw new MementoError(
        "bad-input",
        `The user marked ${oneLine(idOf(path))} wrong`,
        "Only they can keep it, in their own terminal.",
      );
    const toTrash = others.map((from) => ({ from, to: placeInTrash(context.vault, from) }));
    const moves = chosen === path ? toTrash : [...toTrash, { from: chosen, to: path }];
    makeMoves(writer, { subject: `Keep ${idOf(path)}`, moves, relinks: false });
    pass(writer, path);
    return { path, trashed: toTrash.map(({ to }) => to) };
  });
}

export function keepNewNotes(context: Context, paths: string[]): Promise<Pick<Edited, "commitProblem">> {
  return editVault(context, (writer) => {
    writer.describe(`Keep ${plural(paths.length, "new note")}`);
    for (const path of paths) markNote(writer, path, (text) => setProperties(text, { reviewed: new Date() }));
    return {};
  });
}

/** Archiving a note ends its conflicts and brings back what it superseded. Its other versions go to the trash. */
export async function retireNote(context: Context, path: string): Promise<Edited & { reinstated: string[] }> {
  refuseSymlink(context.vault, path);
  // In the archive, a conflict copy would wait for review for ever.
  if (isConflictCopy(path)) {
    return editVault(context, (writer) => {
      writer.describe(`Trash ${idOf(path)}`);
      return { path: moveToTrash(writer, path), reinstated: [] };
    });
  }
  const copies = (await withFreshIndex(context, conflictCopies)).get(path) ?? [];
  if (copies.length > 0) {
    await editVault(context, (writer) => {
      writer.describe(`Trash the other versions of ${idOf(path)}`);
      return copies.map((copy) => moveToTrash(writer, copy));
    });
  }
  const replaced = await withFreshIndex(context, (database) => replacedBy(database, path));
  if (replaced.length > 0) {
    await editVault(context, (writer) => {
      writer.describe(`Bring back what ${idOf(path)} superseded`);
      reinstate(writer, path, replaced);
      return {};
    });
  }
  const archived = await archiveNote(context, path, "in review");
  await liftSettledConflicts(context);
  return { ...archived, reinstated: replaced.map((note) => note.path) };
}
