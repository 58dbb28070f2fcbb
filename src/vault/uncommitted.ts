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

export const PLAIN_SUBJECT = "Update notes";
export const PAGES_SUBJECT = "Update the project pages";

export interface Change {
  file: string;
  subject: string;
  paths: string[];
  /** `filled` lists the `paths` that were left with text in them, and `started` those of these that had none before. */
  filled?: string[];
  started?: string[];
}

/** These are a file's sizes before and after a write. A missing file has size 0. */
export interface Sizes {
  before: number;
  after: number;
}

type Part = Required<Pick<Change, "paths" | "filled" | "started">>;

const EMPTY_PART: Part = { paths: [], filled: [], started: [] };

const changesFolder = (context: Context): string => join(vaultStateFolder(context), "uncommitted");

/** Each path is recorded before it is written, so that a commit which fails or never starts is made later. */
export class PendingChange {
  private readonly stem: string;
  /** Each path maps to whether it was last left with text. */
  private readonly known = new Map<string, boolean>();
  private part = EMPTY_PART;
  private parts = 0;
  private subject = PLAIN_SUBJECT;

  constructor(context: Context) {
    this.stem = join(changesFolder(context), uniqueName());
  }

  describe(subject: string): void {
    this.subject = cut(oneLine(redact(subject)), 200);
  }

  /** `sizes` is left out for a move and for a removal. */
  add(path: string, sizes?: Sizes): void {
    const isFilled = Boolean(sizes?.after);
    if (this.known.get(path) === isFilled) return;
    const isFull = this.part.paths.length >= PATHS_A_RECORD;
    const { paths, filled, started } = isFull ? EMPTY_PART : this.part;
    const others = (list: string[]): string[] => list.filter((other) => other !== path);
    const part = {
      paths: [...others(paths), path],
      filled: isFilled ? [...filled, path] : others(filled),
      started: isFilled && !sizes?.before && !this.known.has(path) ? [...started, path] : started,
    };
    const number = this.parts + Number(isFull);
    writeRecord(`${this.stem}-${String(number).padStart(5, "0")}.json`, CHANGE_FORMAT, {
      subject: this.subject,
      ...part,
    });
    this.known.set(path, isFilled);
    [this.part, this.parts] = [part, number];
  }
}

/** The oldest change comes first. */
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

/** A path is started if the first of the changes began it from nothing, and filled if the last left text in it. */
export function effectsOf(changes: Change[]): Map<string, { isStarted: boolean; isFilled: boolean }> {
  const effects = new Map<string, { isStarted: boolean; isFilled: boolean }>();
  for (const { paths, filled = [], started = [] } of changes) {
    for (const path of paths) {
      const isStarted = effects.get(path)?.isStarted ?? started.includes(path);
      effects.set(path, { isStarted, isFilled: filled.includes(path) });
    }
  }
  return effects;
}

export function clearChanges(changes: Change[]): void {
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
