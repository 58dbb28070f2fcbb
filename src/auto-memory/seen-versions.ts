import { join } from "node:path";
import type { Context } from "../config/context.js";
import { readRecord, writeRecord } from "../core/files.js";
import { vaultStateFolder } from "../vault/identity.js";

/*
 * Each machine has an auto memory of its own, in which a file of the same name may say something else. This record has
 * the hashes of the memories that were seen here, so that a changed one supersedes only this machine's earlier note.
 */

const SEEN_FORMAT = 1;

const recordPath = (context: Context): string => join(vaultStateFolder(context), "auto-memory.json");

export const seenVersions = (context: Context): Set<string> =>
  new Set(readRecord<{ versions: string[] }>(recordPath(context), SEEN_FORMAT)?.versions);

export function noteVersions(context: Context, versions: string[]): void {
  const seen = seenVersions(context);
  if (versions.some((version) => !seen.has(version)))
    writeRecord(recordPath(context), SEEN_FORMAT, { versions: [...new Set([...seen, ...versions])] });
}
