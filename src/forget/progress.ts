import { join } from "node:path";
import type { Context } from "../config/context.js";
import { readRecord, writeRecord } from "../core/files.js";
import { vaultStateFolder } from "../vault/identity.js";
import { listTombstoneIds } from "../vault/tombstones.js";

const PROGRESS_FORMAT = 1;

/** This records how far this machine has applied the vault's tombstones. One that is not listed is still pending. */
export interface Progress {
  /** These tombstones are applied to the vault's files. */
  applied: string[];
  /** These are applied to the local state too, with no worker running that could write back what it had in memory. */
  settled: string[];
  /** The vault's files were last scanned at this time. */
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
