import { isAbsolute } from "node:path";
import type { Context } from "../config/context.js";
import { decodeText } from "../core/decode.js";
import { isInside, realPath } from "../core/files.js";
import type { Database } from "../core/sqlite.js";
import { isServerAddress, usesPostgres } from "../postgres/settings.js";
import { withFreshIndex } from "../search/fresh-index.js";
import { vaultContexts } from "../search/indexed-vaults.js";
import { type NoteRow, noteRows } from "../search/note-rows.js";
import { readNoteBytes } from "../vault/note-file.js";
import { choosePath } from "./agent-access.js";
import { inVaultTerms } from "./names.js";

export interface OpenedNote extends NoteRow {
  /** This is the whole file, including its frontmatter. */
  text: string;
  /** This is the SHA-256 of the file's bytes. */
  hash: string;
}

/** `node:crypto` is loaded here, since `ls` and `search` share a bundle with this and would wait for it too. */
export const hashOf = (bytes: Buffer): string =>
  process.getBuiltinModule("node:crypto").createHash("sha256").update(bytes).digest("hex");

const pathIn = (database: Database, context: Context, reference: string): string =>
  choosePath(database, context, inVaultTerms(context.vault, reference));

export function findNote(context: Context, reference: string): Promise<string> {
  return withFreshIndex(context, (database) => pathIn(database, context, reference));
}

/** Search and recall name a note of `extra_vaults` by its absolute path, so that opens here too. */
export function vaultHolding(context: Context, reference: string): Context {
  const indexedVaults = isAbsolute(reference) ? vaultContexts(context, "search") : [];
  return indexedVaults.find(({ vault }) => isInside(realPath(vault), realPath(reference))) ?? context;
}

export async function openNote(context: Context, reference: string): Promise<OpenedNote> {
  if (usesPostgres(context) && isServerAddress(reference)) {
    const note = await (await import("../postgres/read-note.js")).readServerNote(context, reference);
    return { ...note, hash: hashOf(Buffer.from(note.text)) };
  }
  const indexed = vaultHolding(context, reference);
  return withFreshIndex(indexed, (database) => {
    const path = pathIn(database, indexed, reference);
    const ids = database.all<{ id: number }>("SELECT id FROM notes WHERE path = ?", path).map(({ id }) => id);
    const bytes = readNoteBytes(indexed.vault, path);
    return { ...(noteRows(database, ids)[0] as NoteRow), text: decodeText(bytes), hash: hashOf(bytes) };
  });
}
