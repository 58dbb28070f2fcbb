import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { type NoteRow, noteRows } from "../search/note-rows.js";
import { indexCandidates } from "./candidate-index.js";
import { keyOf } from "./cards.js";
import { leadingCopy } from "./copies.js";
import { fetchNotes } from "./fetch-candidates.js";
import { serverOf } from "./server.js";
import { addressOf, parseAddress, serverVaults } from "./settings.js";
import { storable } from "./sql.js";

/** `address` names a note of one of `postgres_vaults`, as search gives it. The note's text is redacted. */
export async function readServerNote(context: Context, address: string): Promise<NoteRow & { text: string }> {
  const { name, path } = parseAddress(address);
  if (!serverVaults(context, "search").includes(name))
    throw new MementoError("not-found", `"${name}" is not a vault that you search`, "Add it to postgres_vaults.");
  const paths = [path, `${path}.md`].map(storable);
  const stored = await serverOf(context).read(async (sql) => {
    const copy = await leadingCopy(sql, name);
    if (!copy) return undefined;
    const find = async (condition: string, values: string[]) => {
      const from = "memento.files JOIN memento.texts USING (content)";
      const query = `SELECT key, markdown FROM ${from} WHERE copy = $1 AND ${condition} = ANY($2) LIMIT 1`;
      return (await sql<{ key: string; markdown: string }>(query, copy.id, values))[0];
    };
    // A redacted path is not the one that its key was made of.
    const file = (await find("key", paths.map(keyOf))) ?? (await find("card ->> 'path'", paths));
    return (
      file && { text: file.markdown, found: await fetchNotes(sql, copy, [file.key], { bodyChars: 0, hasLinks: true }) }
    );
  });
  if (!stored) throw new MementoError("not-found", `There is no note ${address}`, "Find it with `memento search`.");
  const { database } = indexCandidates(context, {
    vault: addressOf(name),
    notes: 1,
    length: 0,
    frequencies: [],
    found: stored.found,
  });
  try {
    const ids = database.all<{ note: number }>("SELECT note FROM note_terms").map(({ note }) => note);
    return { ...(noteRows(database, ids)[0] as NoteRow), text: stored.text };
  } finally {
    database.close();
  }
}
