import type { Context } from "../../config/context.js";
import { editVault } from "../../notes/edit.js";
import { openForReading } from "../../search/index-file.js";
import { doubtOverSuccessor, markNote, markSuperseded, withoutSuccessor } from "../../vault/beliefs.js";
import { withDoubts } from "../../vault/doubts.js";
import { readNotes } from "../../vault/note.js";

const GONE = "is gone";

/** `heir` is a note that superseded the lost one in its turn. */
const BEREFT = `SELECT path, (SELECT heir.path FROM links AS later JOIN notes AS heir ON heir.id = later.source_note
    WHERE later.name = links.name AND later.supersedes AND later.target IS NULL AND heir.id != notes.id) AS heir
  FROM links JOIN notes ON id = source_note WHERE gives_way AND target IS NULL AND successor IS NULL AND role = 'note'`;
const REJOINED = `SELECT older.path, newer.path AS successor FROM notes AS older
  JOIN notes AS newer ON newer.id = older.successor WHERE older.successor IS NOT NULL AND instr(older.doubt, ?)`;

/**
 * A note whose successor was trashed or deleted becomes doubtful, and is superseded again if that one comes back. The
 * result holds the paths of the notes that became doubtful. The index must be fresh.
 */
export async function followLostSuccessors(context: Context): Promise<string[]> {
  const database = openForReading(context);
  const bereft = database?.all<{ path: string; heir: string | null }>(BEREFT) ?? [];
  const rejoined = database?.all<{ path: string; successor: string }>(REJOINED, doubtOverSuccessor(GONE)) ?? [];
  database?.close();
  // A mark without a date was typed by a person, and may name a note that is yet to be written.
  const lost = bereft.filter(({ path }) =>
    readNotes(context.vault, [path]).some(({ supersededOn, problem }) => supersededOn !== undefined && !problem),
  );
  if (lost.length + rejoined.length === 0) return [];
  await editVault(context, (writer) => {
    writer.describe("Mark the notes whose successor went or came back");
    for (const { path, heir } of lost) {
      if (heir) markSuperseded(writer, path, heir);
      else markNote(writer, path, (text) => withoutSuccessor(text, GONE));
    }
    for (const { path, successor } of rejoined) {
      markNote(writer, path, (text) => withDoubts(text, "sources", []));
      markSuperseded(writer, path, successor);
    }
    return {};
  });
  return lost.flatMap(({ path, heir }) => (heir ? [] : path));
}
