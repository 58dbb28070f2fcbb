import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../core/decode.js";
import { unlessMissing } from "../core/files.js";
import { LIMITS } from "../core/limits.js";

/** A crash leaves blocks of NUL bytes. No text has this many in a row, not even in UTF-16. */
const ZEROED = Buffer.alloc(8);

/** It is empty for a missing file, and undefined for a link, a folder or a file too large to be a note. */
function bytesOf(vault: string, path: string): Buffer | undefined {
  const file = join(vault, path);
  const stats = unlessMissing(() => lstatSync(file));
  if (stats && (!stats.isFile() || stats.size > LIMITS.noteBytes)) return undefined;
  return unlessMissing(() => readFileSync(file)) ?? Buffer.alloc(0);
}

const hasNoText = (bytes: Buffer): boolean => decodeText(bytes).replaceAll("\0", "").trim() === "";

/** Whether the file is missing, or holds nothing but white space and NUL bytes. */
export function isBlank(vault: string, path: string): boolean {
  const bytes = bytesOf(vault, path);
  return bytes !== undefined && hasNoText(bytes);
}

/** Whether the file is blank, or a part of it was zeroed. */
export function hasLostText(vault: string, path: string): boolean {
  const bytes = bytesOf(vault, path);
  return bytes !== undefined && (bytes.includes(ZEROED) || hasNoText(bytes));
}
