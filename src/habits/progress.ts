import { join } from "node:path";
import type { Context } from "../config/context.js";
import { readRecord, writeRecord } from "../core/files.js";
import { localStamp } from "../core/time.js";
import { vaultId } from "../vault/identity.js";

const PROGRESS_FORMAT = 1;

/** This machine remembers its calls about a vault's habits. The record holds none of the person's words. */
export interface Progress {
  /** Each habit that the vault has had is known by the hashes of its key terms, so that it is not learned twice. */
  learned: string[][];
  /** These are the key terms of each habit, by the `nameHash` of its note. */
  named?: Record<string, string[]>;
  /** The habits that these tombstones took have left `learned`. */
  released?: string[];
  spent?: { day: string; calls: number };
  last?: { time: number; sessions: number; notes: number };
  failure?: { problem: string; notBefore: number };
}

const progressPath = ({ folders, vault }: Context): string => join(folders.state, "habits", `${vaultId(vault)}.json`);

export function readProgress(context: Context): Progress {
  return { learned: [], ...readRecord<Partial<Progress>>(progressPath(context), PROGRESS_FORMAT) };
}

/** The caller holds the worker's lock. */
export function updateProgress(context: Context, changes: Partial<Progress>): void {
  writeRecord(progressPath(context), PROGRESS_FORMAT, { ...readProgress(context), ...changes });
}

/** The field names are those of `status --json`. */
export function habitsStatus(context: Context) {
  const { last, failure } = context.settings.learn_habits ? readProgress(context) : {};
  return {
    habits: last ? { date: localStamp(last.time), sessions: last.sessions, notes: last.notes } : null,
    habits_problem: failure ? `Learning habits failed: ${failure.problem}` : null,
  };
}
