import { readdirSync, rmdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Context } from "../config/context.js";
import { removeFile, unlessMissing } from "../core/files.js";
import { problemText } from "../core/problem-text.js";
import { lineMark, readOwnLines, rememberOwnLines } from "../queue/session-marks.js";
import { sessionOfLine } from "../vault/session-lines.js";
import { type VaultWriter, writeVault } from "../vault/writer.js";
import { rewordPendingChanges } from "./pending-commit.js";
import type { Edit } from "./vault-changes.js";

export interface Scrubbed {
  removed: string[];
  edited: string[];
  problems: string[];
}

/** A line that we censored is still ours to bring up to date. */
function keepOwningLines({ folders }: Context, before: string, after: string): void {
  const old = before.split(/\r?\n/);
  const unchanged = new Set(old);
  for (const line of after.split(/\r?\n/).filter((candidate) => !unchanged.has(candidate))) {
    const session = sessionOfLine(line);
    const own = session ? readOwnLines(folders, session).lines : [];
    if (session && old.some((earlier) => own.includes(lineMark(earlier))))
      rememberOwnLines(folders, session, { lines: [lineMark(line)] });
  }
}

/** What a killed writer left beside the file is removed too, and so is a trash folder that held only this file. */
function remove(writer: VaultWriter, path: string): void {
  const { vault } = writer.context;
  writer.remove(path);
  removeFile(join(vault, dirname(path), ".memento-tmp"));
  for (let folder = dirname(path); folder.includes("/"); folder = dirname(folder))
    if (unlessMissing(() => readdirSync(join(vault, folder)))?.length === 0) rmdirSync(join(vault, folder));
}

/** A file that cannot be written does not stop the others from being scrubbed. */
export function scrubVault(context: Context, subject: string, removals: string[], edits: Edit[]): Promise<Scrubbed> {
  return writeVault(context, (writer) => {
    const result: Scrubbed = { removed: [], edited: [], problems: [] };
    rewordPendingChanges(context, subject);
    writer.describe(subject);
    for (const { path, apply } of [...edits, ...removals.map((path) => ({ path, apply: undefined }))]) {
      try {
        let isGone = !apply;
        const isEdited =
          apply &&
          writer.update(
            path,
            (text) => {
              const scrubbed = text === undefined ? undefined : apply(text);
              isGone = scrubbed === null;
              if (text && scrubbed) keepOwningLines(context, text, scrubbed);
              return scrubbed ?? undefined;
            },
            "convert",
          );
        if (isGone) remove(writer, path);
        if (isGone || isEdited) (isGone ? result.removed : result.edited).push(path);
      } catch (error) {
        result.problems.push(`${path} still holds it: ${problemText(error)}`);
      }
    }
    return result;
  });
}
