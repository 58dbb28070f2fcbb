import { join } from "node:path";
import type { Context } from "../config/context.js";
import { listFolder, readRecord, removeFile, writeRecord } from "../core/files.js";
import { uniqueName } from "../core/fingerprint.js";
import { redact } from "../core/redact/redact.js";
import { cut, oneLine } from "../core/text.js";
import { vaultStateFolder } from "./identity.js";

const CHANGE_FORMAT = 1;
/** A record is written again for each path, so a large change takes several. */
const PATHS_A_RECORD = 100;

export interface Change {
  file: string;
  subject: string;
  paths: string[];
}

const changesFolder = (context: Context): string => join(vaultStateFolder(context), "uncommitted");

/** Notes each path before it is written, so that a commit which fails or never starts is made later. */
export class PendingChange {
  private readonly stem: string;
  private readonly known = new Set<string>();
  private paths: string[] = [];
  private subject = "Update notes";

  constructor(context: Context) {
    this.stem = join(changesFolder(context), uniqueName());
  }

  describe(subject: string): void {
    this.subject = cut(oneLine(redact(subject)), 200);
  }

  add(path: string): void {
    if (this.known.has(path)) return;
    const paths = this.known.size % PATHS_A_RECORD === 0 ? [path] : [...this.paths, path];
    const part = String(Math.floor(this.known.size / PATHS_A_RECORD)).padStart(5, "0");
    writeRecord(`${this.stem}-${part}.json`, CHANGE_FORMAT, { subject: this.subject, paths });
    this.known.add(path);
    this.paths = paths;
  }
}

/** Oldest first. */
export function listChanges(context: Context): Change[] {
  const folder = changesFolder(context);
  return listFolder(folder)
    .filter((name) => name.endsWith(".json"))
    .sort()
    .flatMap((name) => {
      const record = readRecord<Change>(join(folder, name), CHANGE_FORMAT);
      return record ? [{ ...record, file: join(folder, name) }] : [];
    });
}

export const pathsIn = (changes: Change[]): Set<string> => new Set(changes.flatMap((change) => change.paths));

export function forgetChanges(changes: Change[]): void {
  for (const { file } of changes) removeFile(file);
}

export const commitProblemPath = (context: Context): string => join(vaultStateFolder(context), "commit-problem.json");

export function recordCommitProblem(context: Context, problem: string): void {
  try {
    writeRecord(commitProblemPath(context), CHANGE_FORMAT, { problem });
  } catch {
    // On a full disk the waiting changes still show in `status`.
  }
}

export function readCommitProblem(context: Context): string | undefined {
  return readRecord<{ problem: string }>(commitProblemPath(context), CHANGE_FORMAT)?.problem;
}
