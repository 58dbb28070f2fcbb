import { join } from "node:path";
import type { Context } from "../config/context.js";
import { readRecord, writeRecord } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { isFromWrongClock } from "../core/time.js";
import { vaultStateFolder } from "../vault/identity.js";

/* Closed work leaves no note, so this record keeps an older session from opening it again. It holds no text. */

const TIMES_FORMAT = 1;
const KEEP_BRANCHES = 500;

export interface WorkPlace {
  project: string;
  branch?: string;
}

interface Settled {
  /** The branch's open work was last settled by a session or a person at this time. */
  time: number;
  /** This machine had the branch then, so its absence means that it was deleted. */
  hadBranch?: boolean;
}

const recordPath = (context: Context): string => join(vaultStateFolder(context), "open-work.json");
const keyOf = ({ project, branch = "" }: WorkPlace): string => fingerprint(`${project.toLowerCase()}\n${branch}`);
const readAll = (context: Context): Record<string, Settled> =>
  readRecord<{ branches: Record<string, Settled> }>(recordPath(context), TIMES_FORMAT)?.branches ?? {};

export function lastSettled(context: Context, place: WorkPlace): Settled {
  const settled = readAll(context)[keyOf(place)];
  return settled && !isFromWrongClock(settled.time) ? settled : { ...settled, time: 0 };
}

/** The caller holds the vault's lock. */
export function markSettled(context: Context, place: WorkPlace, settled: Settled): void {
  const newest = Object.entries({ ...readAll(context), [keyOf(place)]: settled })
    .sort(([, a], [, b]) => b.time - a.time)
    .slice(0, KEEP_BRANCHES);
  writeRecord(recordPath(context), TIMES_FORMAT, { branches: Object.fromEntries(newest) });
}
