import { join } from "node:path";
import type { Context } from "../config/context.js";
import { readRecord, writeRecord } from "../core/files.js";
import { vaultStateFolder } from "../vault/identity.js";
import { listTombstoneIds } from "../vault/tombstones.js";

const PROGRESS_FORMAT = 1;

/** How far this machine has carried out the vault's tombstones. One that it does not list is still to do. */
export interface Progress {
  /** Done in the vault's files. */
  applied: string[];
  /** Done in the local state too, with no worker running that could write back what it had in memory. */
  settled: string[];
  /** When the vault's files were last looked through. */
  checkedAt: number;
  /** An index may still hold what the files have lost. */
  owesIndexes?: boolean;
}

const progressPath = (context: Context): string => join(vaultStateFolder(context), "forgetting.json");

export function readProgress(context: Context): Progress {
  return { applied: [], settled: [], checkedAt: 0, ...readRecord<Progress>(progressPath(context), PROGRESS_FORMAT) };
}

export function writeProgress(context: Context, progress: Progress): void {
  writeRecord(progressPath(context), PROGRESS_FORMAT, progress);
}

export function hasUnfinishedForgetting(context: Context): boolean {
  const ids = listTombstoneIds(context.vault);
  if (ids.length === 0) return false;
  const { settled, owesIndexes = false } = readProgress(context);
  const done = new Set(settled);
  return owesIndexes || ids.some((id) => !done.has(id));
}
