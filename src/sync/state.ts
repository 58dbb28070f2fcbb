import { join } from "node:path";
import type { Context } from "../config/context.js";
import { readRecord, writeRecord } from "../core/files.js";
import { vaultStateFolder } from "../vault/identity.js";

const SYNC_FORMAT = 1;

/** This machine remembers this much of a vault's syncs. */
export interface SyncState {
  /** The two sides were last alike at this time. */
  syncedAt?: number;
  /** This is the remote's last commit that was merged, with that remote's address. */
  seen?: { url: string; commit?: string };
  /** This was our commit when the last sync ended, whether or not it succeeded. */
  tried?: string;
  /** This merge's files are being written. The field outlives a sync only if that was interrupted. */
  applying?: string;
  problem?: string;
  /** The remote's address with its credentials is kept here, so that no copy of the vault's folder holds them. */
  secret?: string;
}

const statePath = (context: Context): string => join(vaultStateFolder(context), "sync.json");

export const readSyncState = (context: Context): SyncState => readRecord(statePath(context), SYNC_FORMAT) ?? {};

/** The caller holds the sync lock. */
export function updateSyncState(context: Context, changes: SyncState): void {
  writeRecord(statePath(context), SYNC_FORMAT, { ...readSyncState(context), ...changes });
}
