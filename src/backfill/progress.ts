import { join } from "node:path";
import type { Context } from "../config/context.js";
import { readRecord, writeRecord } from "../core/files.js";
import { vaultId } from "../vault/identity.js";

const PROGRESS_FORMAT = 1;

/** This machine remembers how far it has come in a vault. The record holds no text of a note. */
export interface Progress {
  /** These are fingerprints of the paths of the notes that need no call, so that they are not read again. */
  settled: string[];
  /** Every note was settled at this revision of the index. */
  finishedAt?: string;
  spent?: { day: string; calls: number; usd: number };
  setback?: { problem: string; notBefore: number };
}

const progressPath = ({ folders, vault }: Context): string => join(folders.state, "triggers", `${vaultId(vault)}.json`);

export function readProgress(context: Context): Progress {
  return { settled: [], ...readRecord<Partial<Progress>>(progressPath(context), PROGRESS_FORMAT) };
}

/** The caller holds the worker's lock. */
export function updateProgress(context: Context, changes: Partial<Progress>): void {
  writeRecord(progressPath(context), PROGRESS_FORMAT, { ...readProgress(context), ...changes });
}

export function triggersProblem(context: Context): string | undefined {
  const setback = context.settings.add_triggers ? readProgress(context).setback : undefined;
  return setback && `Adding triggers to earlier notes failed: ${setback.problem}`;
}
