import { existsSync, lstatSync, mkdirSync, readFileSync, readlinkSync, rmdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { InstallRecord } from "../config/install-record.js";
import { isInside, readText, removeFile, replaceFile } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { packagePath } from "../core/package.js";
import { filesBelow } from "./program-copy.js";

/* A file outside our own folders is ours only while it holds exactly what we wrote. */

type Ownership = Pick<InstallRecord, "files" | "folders">;

const KINDS = ["skills", "agents"];

/** `path` must be a skill or an agent of this Claude Code folder, and not of one beside or inside it. */
export const belongsToLogin = (claudeFolder: string, path: string): boolean =>
  KINDS.some((kind) => isInside(join(claudeFolder, kind), path));

export function shippedFiles(claudeFolder: string): { path: string; text: string }[] {
  return KINDS.flatMap((kind) =>
    filesBelow(packagePath(kind)).map((file) => ({
      path: join(claudeFolder, kind, file),
      text: readFileSync(packagePath(kind, file), "utf8"),
    })),
  );
}

export const entryAt = (path: string) => lstatSync(path, { throwIfNoEntry: false });

export const isLinkTo = (path: string, target: string): boolean =>
  entryAt(path)?.isSymbolicLink() === true && readlinkSync(path) === target;

export function isAsWritten({ files }: Ownership, path: string): boolean {
  return entryAt(path)?.isFile() === true && fingerprint(readText(path) ?? "") === files[path];
}

/** The folders down to `folder` that are not there yet are recorded, since they are ours to remove again. */
export function noteMissingFolders(record: Ownership, folder: string): void {
  for (let path = folder; !existsSync(path); path = dirname(path))
    if (!record.folders.includes(path)) record.folders.push(path);
}

export function writeOwnedFile(record: Ownership, path: string, text: string): void {
  noteMissingFolders(record, dirname(path));
  mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, text);
  record.files[path] = fingerprint(text);
}

export function removeOwnedFile(record: Ownership, path: string): void {
  if (isAsWritten(record, path)) removeFile(path);
  delete record.files[path];
}

export function removeEmptyFolders(folders: string[]): void {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
    try {
      rmdirSync(folder);
    } catch {
      // The folder is gone, or holds something of the user's.
    }
  }
}
