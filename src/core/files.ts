import {
  closeSync,
  existsSync,
  fchmodSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  type Stats,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { errorCode, newerFormatError } from "./errors.js";
import { processIdentity } from "./process-identity.js";

/** The result is undefined when the path that `read` uses does not exist. */
export function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Hooks look for many files that are seldom there, and an exception costs far more than a look. */
export const readText = (path: string): string | undefined =>
  statOf(path) && unlessMissing(() => readFileSync(path, "utf8"));
export const listFolder = (path: string): string[] => unlessMissing(() => readdirSync(path)) ?? [];
export const removeFile = (path: string): void => unlessMissing(() => unlinkSync(path));
export const statOf = (path: string): Stats | undefined =>
  unlessMissing(() => statSync(path, { throwIfNoEntry: false }));

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Symlinks are followed in as much of `path` as exists and can be seen. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  try {
    // A session names many paths that are gone, and an exception for each of their folders would slow its hook.
    if (existsSync(absolute)) return realpathSync.native(absolute);
  } catch {
    // A path that cannot be seen counts as one that is gone.
  }
  const parent = dirname(absolute);
  return parent === absolute ? absolute : join(realPath(parent), basename(absolute));
}

export function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

interface ReplaceOptions {
  mode?: number;
  /** A durable write waits for the disk, so that a power cut leaves the old or the new content. */
  durable?: boolean;
  temporaryName?: string;
  /** This runs just before the swap. If it returns false, the file stays as it is. */
  confirm?: () => boolean;
}

/** A reader, a crash or a full disk finds the old content or the new, never a part. */
export function replaceFile(path: string, content: string | Uint8Array, options: ReplaceOptions = {}): boolean {
  const temporary = join(
    dirname(path),
    options.temporaryName ?? `.${basename(path)}.${processIdentity(process.pid)}.tmp`,
  );
  try {
    // Exclusive creation refuses a symlink planted under the temporary name.
    removeFile(temporary);
    const file = openSync(temporary, "wx", options.mode);
    try {
      if (options.mode !== undefined) fchmodSync(file, options.mode);
      writeFileSync(file, content);
      if (options.durable) fsyncSync(file);
    } finally {
      closeSync(file);
    }
    if (options.confirm?.() === false) {
      removeFile(temporary);
      return false;
    }
    renameSync(temporary, path);
    return true;
  } catch (error) {
    removeFile(temporary);
    throw error;
  }
}

/** The record is stored as JSON that only the owner can read. */
export function writeRecord(path: string, format: number, record: object): void {
  makePrivateFolder(dirname(path));
  replaceFile(path, `${JSON.stringify({ ...record, format })}\n`, { mode: 0o600 });
}

/** The result is undefined when the file from `writeRecord` is missing or damaged. */
export function readRecord<T extends object>(path: string, format: number): T | undefined {
  const record = parseJsonObject(readText(path) ?? "");
  if (typeof record?.format !== "number") return undefined;
  if (record.format > format) throw newerFormatError(path);
  return record as T;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function parseJsonObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
