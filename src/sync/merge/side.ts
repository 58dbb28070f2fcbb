import { decodeText } from "../../core/decode.js";
import { tryEncodeEdit } from "../../core/encode-edit.js";
import { type Note, parseNote } from "../../vault/note.js";
import type { Entry, Tree } from "../repository.js";

/** A file in a merge has its bytes loaded if it is text that a side changed. An edited text has no id yet. */
export interface File extends Partial<Entry> {
  bytes?: Buffer;
}

export const isSameFile = (a?: File, b?: File): boolean =>
  a?.bytes && b?.bytes ? a.bytes.equals(b.bytes) : a?.id === b?.id && Boolean(a) === Boolean(b);

/** A merge always comes to a result, so a file whose encoding cannot hold it becomes UTF-8. History has the old bytes. */
export function withText(file: File, edit: (text: string) => string): File {
  if (!file.bytes) return file;
  const text = decodeText(file.bytes);
  const edited = edit(text);
  if (edited === text) return file;
  return { mode: file.mode, bytes: tryEncodeEdit({ bytes: file.bytes, text, edited }) ?? Buffer.from(edited) };
}

/** A side is one of the three trees of a merge. */
export class Side {
  private readonly notes = new Map<string, Note>();

  constructor(
    readonly tree: Tree,
    private readonly blobs: Map<string, Buffer>,
  ) {}

  without(paths: Set<string>): Side {
    return paths.size === 0 ? this : new Side(new Map([...this.tree].filter(([path]) => !paths.has(path))), this.blobs);
  }

  file(path: string): File | undefined {
    const entry = this.tree.get(path);
    return entry && { ...entry, bytes: this.blobs.get(entry.id) };
  }

  text(path: string): string {
    return decodeText(this.file(path)?.bytes ?? Buffer.alloc(0));
  }

  /** Every note is parsed under one name, so that a note without a title is the same wherever it lies. */
  note(path: string): Note {
    const note = this.notes.get(path) ?? parseNote("note.md", this.text(path));
    this.notes.set(path, note);
    return note;
  }
}
