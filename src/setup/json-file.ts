import { mkdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type ParseError, type ParseOptions, parse, printParseErrorCode } from "jsonc-parser";
import { decodeText } from "../core/decode.js";
import { encodeEdit } from "../core/encode-edit.js";
import { errorCode, MementoError } from "../core/errors.js";
import { isObject, realPath, removeFile, replaceFile, statOf, unlessMissing } from "../core/files.js";
import { isWritable } from "../core/writable.js";

const EMPTY = "{}\n";

/** A symlink is followed even to a file that is not there yet. */
export function targetOf(path: string): string {
  try {
    return realPath(resolve(realPath(dirname(path)), readlinkSync(path)));
  } catch {
    return path;
  }
}

/** One of an agent's JSON files is edited in memory until it is saved. */
export abstract class JsonFile {
  /** This lists what had to be made: `file`, and the containers in it, such as `hooks`. */
  readonly created: string[] = [];
  private readonly original: Buffer | undefined;
  private readonly originalText: string;
  protected text: string;

  constructor(
    readonly path: string,
    private readonly reader = "Claude Code",
  ) {
    this.original = unlessMissing(() => readFileSync(this.path));
    const text = decodeText(this.original ?? Buffer.alloc(0));
    this.text = this.originalText = text.trim() === "" ? EMPTY : text;
    if (!this.original) this.created.push("file");
    this.validate();
  }

  get values(): Record<string, unknown> {
    return parse(this.text) as Record<string, unknown>;
  }

  get isChanged(): boolean {
    return this.text !== this.originalText;
  }

  get isReadOnly(): boolean {
    const file = targetOf(this.path);
    return !isWritable(file) || !isWritable(dirname(file));
  }

  /** Saving writes through a symlink, and keeps the file's mode. */
  save({ removeIfEmpty = false } = {}): void {
    if (!this.isChanged) return;
    this.validate();
    const file = targetOf(this.path);
    if (removeIfEmpty && this.text === EMPTY) {
      removeFile(file);
      return;
    }
    mkdirSync(dirname(file), { recursive: true });
    const isAsRead = (): boolean => unlessMissing(() => readFileSync(file))?.toString() === this.original?.toString();
    const mode = statOf(file)?.mode;
    const stored = this.original ?? Buffer.alloc(0);
    const bytes = encodeEdit(this.path, { bytes: stored, text: decodeText(stored), edited: this.text });
    try {
      if (!replaceFile(file, bytes, { mode: mode && mode & 0o777, durable: true, confirm: isAsRead }))
        throw new MementoError("conflict", `${this.path} changed meanwhile`, "Run the command again.");
    } catch (error) {
      // A file that is mounted into a container by itself cannot be replaced, only rewritten.
      if (errorCode(error) !== "EBUSY") throw error;
      writeFileSync(file, bytes);
    }
  }

  /** The result says what is wrong with the part of the file that we edit, or is undefined if nothing is. */
  protected abstract flaw(values: Record<string, unknown>): string | undefined;

  /** Claude Code loads nothing of a file with a comment. Our own entries can still be taken out of one. */
  requirePlainJson(): void {
    this.validate({ disallowComments: true });
  }

  /** Codex loads nothing of a file with a byte order mark either. */
  requireStrictJson(): void {
    this.requirePlainJson();
    if (/^[\uFEFF\uFFFD]/.test(String(this.original)))
      throw new MementoError(
        "bad-input",
        `${this.path} starts with a byte order mark, so ${this.reader} loads none of it`,
        "Save it as plain UTF-8 and run the command again; nothing was changed.",
      );
  }

  private validate(options: ParseOptions = {}): void {
    const errors: ParseError[] = [];
    const values: unknown = parse(this.text, errors, options);
    const flaw = errors[0] ? this.describe(errors[0]) : isObject(values) ? this.flaw(values) : "is not a JSON object";
    if (flaw)
      throw new MementoError(
        "bad-input",
        `${this.path} ${flaw}`,
        "Mend it and run the command again; nothing was changed.",
      );
  }

  private describe({ error, offset }: ParseError): string {
    const before = this.text.slice(0, offset);
    const isAfterComma = /[\]}]/.test(this.text.charAt(offset)) && before.trimEnd().endsWith(",");
    const code = printParseErrorCode(error);
    const what = isAfterComma ? "a trailing comma" : code === "InvalidCommentToken" ? "a comment" : code;
    const line = (isAfterComma ? before.trimEnd() : before).split("\n").length;
    return `is not valid JSON (${what}, line ${line}), so ${this.reader} loads none of it`;
  }
}
