import { statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { describeError, MementoError } from "../core/errors.js";
import { redact, redactKeepingLines } from "../core/redact/redact.js";
import { plural } from "../core/text.js";
import { editVault } from "../notes/edit.js";
import { makeMoves } from "../notes/journalled-moves.js";
import { redactRevision } from "../notes/revision.js";
import { placeInTrash } from "../notes/trash.js";
import { readNoteText } from "../vault/note.js";
import { lineEndOf } from "../vault/sections.js";
import type { MemoryFolder } from "./memory-folder.js";
import type { MemoryHandlers } from "./types.js";
import { validateInput } from "./validate-input.js";

const text = z.string();

const missing = (shown: string): MementoError =>
  new MementoError("not-found", `${shown} does not exist`, "View /memories to see what does.");

const linesOf = (content: string): string[] => (content === "" ? [] : content.split(/(?<=\n)/));

/** The tool runner shows a model the message of what is thrown, so the next step goes into it. */
function handler<Shape extends z.ZodRawShape>(
  shape: Shape,
  run: (command: z.output<z.ZodObject<Shape>>) => string | Promise<string>,
) {
  return async (command: unknown): Promise<string> => {
    try {
      return await run(validateInput(z.object(shape), command));
    } catch (error) {
      if (!(error instanceof MementoError)) throw error;
      throw new MementoError(error.code, describeError(error, redact), error.hint, error);
    }
  };
}

function view(memory: MemoryFolder, shown: string, [first = 1, last = -1]: number[]): string {
  const path = memory.locate(shown);
  const files = memory.filesAt(path);
  const { vault } = memory.context;
  if (files.length === 0 && path !== memory.folder) throw missing(shown);
  if (files[0] !== path) {
    const rows = files.map((file) => `${statSync(join(vault, file)).size} bytes\t${memory.shown(file)}`);
    return redact([`${shown} holds ${plural(files.length, "file")}`, ...rows].join("\n"));
  }
  const lines = linesOf(redactKeepingLines(readNoteText(vault, path)));
  if (first < 1 || first > Math.max(1, lines.length) || (last !== -1 && last < first))
    throw new MementoError("bad-input", `${shown} has ${plural(lines.length, "line")}`, "Give a range within them.");
  const numbered = lines.map((line, at) => `${String(at + 1).padStart(6)}\t${line.replace(/\r?\n$/, "")}`);
  return [`${shown}, with line numbers:`, ...numbered.slice(first - 1, last === -1 ? undefined : last)].join("\n");
}

function replaced(content: string, old: string, replacement: string): string {
  const inFileForm = (part: string): string => part.replace(/\r?\n/g, lineEndOf(content));
  const parts = old === "" ? [content] : content.split(content.includes(old) ? old : inFileForm(old));
  if (parts.length === 2) return parts.join(inFileForm(replacement));
  throw parts.length < 2
    ? new MementoError("not-found", "old_str is not in the file", "View the file, and copy the text exactly.")
    : new MementoError(
        "bad-input",
        `old_str is in the file ${parts.length - 1} times`,
        "Include more of the text around it.",
      );
}

function inserted(content: string, after: number, addition: string): string {
  const lines = linesOf(content);
  if (after > lines.length)
    throw new MementoError(
      "bad-input",
      `The file has ${plural(lines.length, "line")}`,
      `Give an insert_line from 0 to ${lines.length}.`,
    );
  const before = lines.slice(0, after).join("");
  const added = `${before === "" || before.endsWith("\n") ? "" : "\n"}${addition.replace(/\r?\n$/, "")}\n`;
  return before + added.replace(/\r?\n/g, lineEndOf(content)) + lines.slice(after).join("");
}

/** The model's files are stored as it wrote them, less secrets, since it edits them by exact match. */
export function memoryHandlers(memory: MemoryFolder): MemoryHandlers {
  const change = async (path: string, verb: string, edit: (content: string | undefined) => string): Promise<string> => {
    let note = "";
    await editVault(memory.context, (writer) => {
      writer.describe(`${verb} ${path}`);
      writer.update(path, (content) => {
        const edited = edit(content);
        const safe = redactRevision(content ?? "", edited);
        note = safe === edited ? "" : ", without a secret or private text that it held";
        return safe;
      });
      return {};
    });
    return `Saved ${memory.shown(path)}${note}.`;
  };
  const revise = (shown: string, edit: (content: string) => string): Promise<string> => {
    const path = memory.locate(shown);
    if (memory.isFolder(path)) throw new MementoError("bad-input", `${shown} is a folder`, "Name a file.");
    return change(path, "Edit", (content) => {
      if (content === undefined) throw missing(shown);
      return edit(content);
    });
  };
  const movable = (shown: string): string[] => {
    const path = memory.locate(shown);
    if (path === memory.folder) throw new MementoError("bad-input", `${shown} itself stays`, "Name something in it.");
    const files = memory.filesAt(path);
    if (files.length === 0) throw missing(shown);
    return files;
  };

  return {
    view: handler({ path: text, view_range: z.array(z.int()).max(2).nullish() }, ({ path, view_range }) =>
      view(memory, path, view_range ?? []),
    ),
    create: handler({ path: text, file_text: text }, ({ path, file_text }) =>
      change(memory.locateNew(path), "Write", () => file_text),
    ),
    str_replace: handler({ path: text, old_str: text, new_str: text.default("") }, ({ path, old_str, new_str }) =>
      revise(path, (content) => replaced(content, old_str, new_str)),
    ),
    insert: handler(
      { path: text, insert_line: z.int().min(0), insert_text: text },
      ({ path, insert_line, insert_text }) => revise(path, (content) => inserted(content, insert_line, insert_text)),
    ),
    delete: handler({ path: text }, async ({ path }) => {
      await editVault(memory.context, (writer) => {
        const moves = movable(path).map((from) => ({ from, to: placeInTrash(memory.context.vault, from) }));
        return makeMoves(writer, { subject: `Trash ${memory.locate(path)}`, moves, relinks: false });
      });
      return `Deleted ${path}.`;
    }),
    rename: handler({ old_path: text, new_path: text }, async ({ old_path, new_path }) => {
      await editVault(memory.context, (writer) => {
        const [from, to] = [memory.locate(old_path), memory.locate(new_path)];
        if (memory.filesAt(to).length > 0)
          throw new MementoError("conflict", `${new_path} exists already`, "Choose another name.");
        const moves = movable(old_path).map((file) => ({
          from: file,
          to: memory.locateNew(memory.shown(to + file.slice(from.length))),
        }));
        return makeMoves(writer, { subject: `Move ${from} to ${to}`, moves, relinks: false });
      });
      return `Renamed ${old_path} to ${new_path}.`;
    }),
  };
}
