import { join } from "node:path";
import type { Context } from "../config/context.js";
import { readRecord, writeRecord } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { vaultId } from "../vault/identity.js";

const HISTORY_FORMAT = 1;

/** A verdict records a cluster that the model has answered. */
export interface Verdict {
  notes: string[];
  wasPattern: boolean;
}

/** The history is what this machine remembers of its runs on a vault. It knows a note only by `noteKey`. */
export interface History {
  verdicts: Verdict[];
  /** These notes existed at the end of the last run. */
  seen: string[];
  /** This is set while a pattern is being written, so that the run after a crash finishes its links. */
  writingOver?: string[];
  /** This says why the last run stopped, and when the worker may try again. */
  setback?: { problem: string; notBefore: number };
}

export const noteKey = (path: string): string => fingerprint(path);

const historyPath = ({ folders, vault }: Context): string => join(folders.state, "inception", `${vaultId(vault)}.json`);

export function readHistory(context: Context): History {
  return { verdicts: [], seen: [], ...readRecord<Partial<History>>(historyPath(context), HISTORY_FORMAT) };
}

/** The caller holds the worker's lock. */
export function updateHistory(context: Context, changes: Partial<History>): void {
  writeRecord(historyPath(context), HISTORY_FORMAT, { ...readHistory(context), ...changes });
}

/** The verdict replaces those on the same cluster from when it was smaller. */
export function recordVerdict(context: Context, paths: string[], wasPattern: boolean): void {
  const notes = new Set(paths.map(noteKey));
  const isReplaced = (earlier: Verdict): boolean =>
    (wasPattern || !earlier.wasPattern) && earlier.notes.every((note) => notes.has(note));
  const kept = readHistory(context).verdicts.filter((earlier) => !isReplaced(earlier));
  updateHistory(context, { verdicts: [...kept, { notes: [...notes], wasPattern }], writingOver: undefined });
}

/** The result says why the worker finds no patterns, if it is meant to find them. */
export function inceptionProblem(context: Context): string | undefined {
  const setback = context.settings.inception_enabled ? readHistory(context).setback : undefined;
  return setback && `The last search for patterns failed: ${setback.problem}`;
}
