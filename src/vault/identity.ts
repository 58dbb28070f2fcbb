import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.js";
import { readRecord, realPath, writeRecord } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { gitFolderAt } from "../core/repository.js";

export const VAULT_FORMAT = 1;
export const VAULT_MARKER = ".memento.json";
const KEPT_ID_FORMAT = 1;

export const hasVaultMarker = (vault: string): boolean => existsSync(join(vault, VAULT_MARKER));

/** The check throws when a later release has changed the vault's format. */
export function checkVaultFormat(vault: string): void {
  readRecord(join(vault, VAULT_MARKER), VAULT_FORMAT);
}

export function isMementoVault({ vault, ownVault }: Context): boolean {
  return (
    hasVaultMarker(vault) || existsSync(join(vault, "vault-identity.json")) || realPath(vault) === realPath(ownVault)
  );
}

export const commitsTo = (context: Context): boolean => context.settings.auto_commit && isMementoVault(context);

/** The key names this machine's files about a vault, by whichever path the vault is reached. */
export const vaultKey = (vault: string): string => fingerprint(realPath(vault));

/** The id is kept among git's files, which move with the vault and reach no other machine. */
const keptIdPath = (vault: string): string => join(gitFolderAt(vault) ?? join(vault, ".git"), "memento-id.json");

/** The id names what was captured into a vault. It follows a vault that is moved, and not a new one in its place. */
export function vaultId(vault: string): string {
  const kept = readRecord<{ id?: unknown }>(keptIdPath(vault), KEPT_ID_FORMAT)?.id;
  if (typeof kept === "string") return kept;
  const id = readRecord<{ id?: unknown }>(join(vault, VAULT_MARKER), Infinity)?.id;
  return typeof id === "string" ? fingerprint(id) : vaultKey(vault);
}

/** Call this before a sync replaces the marker with another vault's. */
export function keepVaultId(vault: string): void {
  writeRecord(keptIdPath(vault), KEPT_ID_FORMAT, { id: vaultId(vault) });
}

export const vaultStateFolder = ({ folders, vault }: Context): string => join(folders.state, "vaults", vaultKey(vault));

/**
 * These two files hold the plan and the progress of a command that moves notes. They outlive it only if it is
 * interrupted.
 */
export const moveJournalPath = (context: Context): string => join(vaultStateFolder(context), "moves.json");
export const moveProgressPath = (context: Context): string => join(vaultStateFolder(context), "moves-progress.json");

export const hasInterruptedMove = (context: Context): boolean => existsSync(moveJournalPath(context));
