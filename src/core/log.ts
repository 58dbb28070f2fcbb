import { appendFileSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { makePrivateFolder, parseJsonObject, readText, statOf } from "./files.js";

const LOG_FORMAT = 1;
const ROTATE_AT_BYTES = 2 * 1024 * 1024;

/**
 * Each entry is a JSON line, and one older file is kept. The caller redacts. A log that cannot be written stops
 * nothing.
 */
export function appendLog(path: string, entry: object): void {
  try {
    const size = statOf(path)?.size;
    if (size === undefined) makePrivateFolder(dirname(path));
    else if (size > ROTATE_AT_BYTES) renameSync(path, `${path}.1`);
    const line = JSON.stringify({ format: LOG_FORMAT, at: new Date().toISOString(), ...entry });
    appendFileSync(path, `${line}\n`, { mode: 0o600 });
  } catch {
    // There is nowhere left to report this.
  }
}

/** The oldest entry comes first. */
export function readLog(path: string): Record<string, unknown>[] {
  const lines = `${readText(`${path}.1`) ?? ""}\n${readText(path) ?? ""}`.split("\n");
  return lines.map(parseJsonObject).filter((entry) => entry !== undefined);
}
