import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.js";
import { readInstallRecord } from "../config/install-record.js";
import { MementoError } from "../core/errors.js";
import { listFolder, realPath, statOf, writeRecord } from "../core/files.js";
import { hasVaultMarker, vaultStateFolder } from "./identity.js";

const SEEN_FORMAT = 1;

const seenPath = (context: Context): string => join(vaultStateFolder(context), "seen.json");

/** File managers, editors and file systems leave hidden files and `lost+found` in a folder that is otherwise empty. */
const isContent = (name: string): boolean => name === ".git" || !(name.startsWith(".") || name === "lost+found");

/** The record that a vault was here keeps the folder from being taken for a new one later. */
export function rememberVault(context: Context): void {
  if (hasVaultMarker(context.vault) && !existsSync(seenPath(context))) writeRecord(seenPath(context), SEEN_FORMAT, {});
}

/** An empty folder where this installation had a vault is what a disk leaves when it is not mounted. */
export function isEmptyMountPoint(context: Context): boolean {
  const { vault, folders } = context;
  if (hasVaultMarker(vault) || !statOf(vault)?.isDirectory() || listFolder(vault).some(isContent)) return false;
  const installed = readInstallRecord(folders)?.vault;
  return installed !== undefined && (realPath(installed) === realPath(vault) || existsSync(seenPath(context)));
}

export const hasVault = (context: Context): boolean =>
  statOf(context.vault)?.isDirectory() === true && !isEmptyMountPoint(context);

/** The error says why `hasVault` is false. */
export function missingVault(context: Context, place = context.vault): MementoError {
  return isEmptyMountPoint(context)
    ? new MementoError(
        "no-vault",
        `The vault at ${place} is missing: its folder is empty`,
        "Mount its disk or restore it. For a new vault there, run `git init` in it and then `memento install`.",
      )
    : new MementoError(
        "no-vault",
        `The vault at ${place} is missing`,
        "Restore it, or run `memento install` for a new one.",
      );
}

export function refuseEmptyMountPoint(context: Context): void {
  if (isEmptyMountPoint(context)) throw missingVault(context);
}
