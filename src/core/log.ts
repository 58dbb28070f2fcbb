import { appendFileSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { listFolder, makePrivateFolder, parseJsonObject, readText, statOf } from "./files.js";
import { uniqueName } from "./fingerprint.js";

const LOG_FORMAT = 1;
const ROTATE_AT_BYTES = 2 * 1024 * 1024;

/**
 * Each entry is a JSON line, and one older file is kept. With `keepsAll`, those before it stay too, until the caller
 * removes them. The caller redacts. A log that cannot be written stops nothing.
 */
export function appendLog(path: string, entry: object, { keepsAll = false } = {}): void {
  try {
    const size = statOf(path)?.size;
    if (size === undefined) makePrivateFolder(dirname(path));
    else if (size > ROTATE_AT_BYTES) {
      if (keepsAll && statOf(`${path}.1`)) renameSync(`${path}.1`, `${path}.1.${uniqueName()}`);
      renameSync(path, `${path}.1`);
    }
    const line = JSON.stringify({ format: LOG_FORMAT, at: new Date().toISOString(), ...entry });
    appendFileSync(path, `${line}\n`, { mode: 0o600 });
  } catch {
    // There is nowhere left to report this.
  }
}

/** These are the files that `keepsAll` kept, oldest first. */
export const earlierLogs = (path: string): string[] =>
  listFolder(dirname(path))
    .map((name) => join(dirname(path), name))
    .filter((file) => file.startsWith(`${path}.1.`))
    .sort();

/** The oldest entry comes first. */
export function readLog(path: string, earlier: string[] = []): Record<string, unknown>[] {
  const lines = [...earlier, `${path}.1`, path].flatMap((file) => readText(file)?.split("\n") ?? []);
  return lines.map(parseJsonObject).filter((entry) => entry !== undefined);
}
