import { isStatedByUser } from "../../agents/ascription.js";
import { coverage } from "../../agents/duplicates.js";
import type { Context } from "../../config/context.js";
import { editVault } from "../../notes/edit.js";
import { openForReading } from "../../search/index-file.js";
import { type Note, readNotes } from "../../vault/note.js";
import {
  isOurLine,
  type OurLine,
  projectsOf,
  readSnapshot,
  readSnapshotFile,
  SNAPSHOT_PATH,
  withoutLines,
} from "../../vault/snapshot-facts.js";
import type { TaskContext } from "./task.js";

/** A note's title must have this share of a fact's words for the two to be one statement. */
const SAME_STATEMENT = 0.75;

/**
 * The query finds notes superseded since the fact was last said, by a note that reaches as far as the fact and is not
 * held for review.
 */
const SUPERSEDED = `SELECT older.title AS old, newer.title AS current, newer.path AS path
  FROM notes AS older JOIN notes AS newer ON newer.id = older.successor
  WHERE older.session = ?1 AND newer.created > ?2 AND (newer.project IS NULL OR newer.project = lower(?3))
  AND NOT (?4 AND newer.unreviewed)`;

/** A fact is the person's word, so a note that was distilled from anyone else's cannot take it away. */
const mayOverrule = (note: Note): boolean =>
  isStatedByUser(note) || !["session", "import", "offline"].includes(note.source ?? "");

function outdatedIn(context: Context, file: string): OurLine[] {
  const { vault, settings } = context;
  const facts = readSnapshot(file, projectsOf(vault)).filter(isOurLine);
  const database = facts.length > 0 ? openForReading(context) : undefined;
  try {
    return facts.filter(({ text, session, time, project }) => {
      const values = [session, time, project ?? null, Number(settings.hold_for_review)];
      const titles = database?.all<{ old: string; current: string; path: string }>(SUPERSEDED, ...values) ?? [];
      return titles.some(
        ({ old, current, path }) =>
          coverage(text, old) >= Math.max(SAME_STATEMENT, coverage(text, current)) &&
          readNotes(vault, [path]).some(mayOverrule),
      );
    });
  } finally {
    database?.close();
  }
}

/** A statement often becomes both a fact and a note. When the note is overturned, the fact goes too. */
export async function dropOutdatedFacts({ context }: TaskContext): Promise<void> {
  if (outdatedIn(context, readSnapshotFile(context.vault)).length === 0) return;
  await editVault(context, (writer) => {
    writer.describe(`Take what was superseded out of ${SNAPSHOT_PATH}`);
    writer.update(SNAPSHOT_PATH, (file) => file && withoutLines(file, outdatedIn(context, file)), "convert");
    return {};
  });
}
