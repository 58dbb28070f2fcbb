import { mkdirSync, readFileSync, readlinkSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { decodeEditable } from "../core/encoding.js";
import { MementoError } from "../core/errors.js";
import { isObject, realPath, removeFile, replaceFile, statOf, unlessMissing } from "../core/files.js";

const EMPTY = "{}\n";

/** Where a symlink points, even at a file that is not there yet. */
function targetOf(path: string): string {
  try {
    return realPath(resolve(realPath(dirname(path)), readlinkSync(path)));
  } catch {
    return path;
  }
}

/** One of Claude Code's JSON files, edited in memory until it is saved. */
export abstract class JsonFile {
  /** What had to be made: `file`, and the containers in it, such as `hooks`. */
  readonly created: string[] = [];
  private readonly original: Buffer | undefined;
  private readonly encode: (text: string) => Buffer;
  private readonly originalText: string;
  protected text: string;

  constructor(readonly path: string) {
    this.original = unlessMissing(() => readFileSync(this.path));
    const { text, encode } = decodeEditable(this.original ?? Buffer.alloc(0));
    this.encode = encode;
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

  /** Writes through a symlink, and keeps the file's mode. */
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
    if (!replaceFile(file, this.encode(this.text), { mode: mode && mode & 0o777, durable: true, confirm: isAsRead })) {
      throw new MementoError("conflict", `${this.path} changed meanwhile`, "Run the command again.");
    }
  }

  /** What is wrong with the part of the file that we edit, if anything. */
  protected abstract flaw(values: Record<string, unknown>): string | undefined;

  private validate(): void {
    const errors: ParseError[] = [];
    const values: unknown = parse(this.text, errors);
    const refuse = (why: string): never => {
      throw new MementoError(
        "bad-input",
        `${this.path} ${why}`,
        "Mend it and run the command again; nothing was changed.",
      );
    };
    const [error] = errors;
    if (error)
      refuse(
        `is not valid JSON (${printParseErrorCode(error.error)}, line ${this.text.slice(0, error.offset).split("\n").length})`,
      );
    const flaw = isObject(values) ? this.flaw(values) : "is not a JSON object";
    if (flaw) refuse(flaw);
  }
}
