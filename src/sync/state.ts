import { join } from "node:path";
import type { Context } from "../config/context.js";
import { readRecord, writeRecord } from "../core/files.js";
import { vaultStateFolder } from "../vault/identity.js";

const SYNC_FORMAT = 1;

/** What this machine remembers of a vault's syncs. */
export interface SyncState {
  /** When the two sides were last alike. */
  syncedAt?: number;
  /** The remote's last commit that was merged, and whose remote that was. */
  seen?: { url: string; commit?: string };
  /** Our commit when a sync last ended, well or not. */
  tried?: string;
  /** A merge whose files are being written. It outlives a sync only if that was cut short. */
  applying?: string;
  problem?: string;
  /** The remote's address with its credentials. Here, so that no copy of the vault's folder holds them. */
  secret?: string;
}

const statePath = (context: Context): string => join(vaultStateFolder(context), "sync.json");

export const readSyncState = (context: Context): SyncState => readRecord(statePath(context), SYNC_FORMAT) ?? {};

/** The caller holds the sync lock. */
export function updateSyncState(context: Context, changes: SyncState): void {
  writeRecord(statePath(context), SYNC_FORMAT, { ...readSyncState(context), ...changes });
}
