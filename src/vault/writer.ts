import { mkdirSync, readFileSync, renameSync, type Stats } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Context } from "../config/context.js";
import { decodeText } from "../core/decode.js";
import { encodeEdit, tryEncodeEdit } from "../core/encode-edit.js";
import { MementoError } from "../core/errors.js";
import { realPath, removeFile, replaceFile, statOf } from "../core/files.js";
import { LIMITS, tooLarge } from "../core/limits.js";
import { tryBriefLock, tryLock, withLock } from "../core/lock.js";
import { MINUTE_MS } from "../core/time.js";
import { keepSide } from "./held-back.js";
import { checkVaultFormat, commitsTo, vaultStateFolder } from "./identity.js";
import { resolveInVault } from "./paths.js";
import { requireDownloaded } from "./placeholders.js";
import { refuseEmptyMountPoint, rememberVault } from "./presence.js";
import { PendingChange } from "./uncommitted.js";

/**
 * Every write uses one name, since the lock admits one at a time. What a killed writer left is thus reused, not piled
 * up.
 */
const TEMPORARY_NAME = ".memento-tmp";
const EDIT_TRIES = 5;

/**
 * An edit that the file's encoding cannot hold is refused, unless nobody is there to read a refusal. Then a mark on a
 * user's note is skipped, and a write that must not be lost converts the file to UTF-8.
 */
export type IfUnencodable = "refuse" | "skip" | "convert";

const versionOf = (stats: Stats | undefined): string => `${stats?.ino}:${stats?.size}:${stats?.mtimeMs}`;

/**
 * All writes to a vault's files go through this class. Paths are relative to the vault; callers redact the text that
 * they add.
 */
export class VaultWriter {
  constructor(
    readonly context: Context,
    private readonly change: PendingChange | undefined,
  ) {}

  /** This sets the subject of the commit that will hold these writes. Call it before them. */
  describe(subject: string): void {
    this.change?.describe(subject);
  }

  /**
   * `edit` gets the file's text, or undefined for a new file, and its result replaces the file. The file keeps its
   * encoding and mode. An editor that saves meanwhile wins, and `edit` runs again on what it saved.
   */
  update(
    path: string,
    edit: (text: string | undefined) => string | undefined,
    ifUnencodable: IfUnencodable = "refuse",
  ): boolean {
    const file = resolveInVault(this.context.vault, path);
    for (let tries = 0; tries < EDIT_TRIES; tries++) {
      const before = statOf(file);
      const stored = before ? readFileSync(file) : Buffer.alloc(0);
      const text = decodeText(stored);
      const edited = edit(before ? text : undefined);
      if (edited === undefined || (before && edited === text)) return false;
      const change = { bytes: stored, text, edited };
      const kept = ifUnencodable === "refuse" ? encodeEdit(path, change) : tryEncodeEdit(change);
      if (!kept && ifUnencodable === "skip") return false;
      const bytes = kept ?? Buffer.from(edited);
      if (bytes.length > LIMITS.noteBytes) throw tooLarge(path, LIMITS.noteBytes, "Move part of it to another file.");
      const inVault = this.inVault(file);
      if (!before) requireDownloaded(this.context.vault, inVault);
      keepSide(this.context, inVault, before && inVault);
      // A log that holds only white space counts as begun again.
      this.change?.add(inVault, { before: text.trim() === "" ? 0 : (before?.size ?? 0), after: bytes.length });
      mkdirSync(dirname(file), { recursive: true });
      const replaced = replaceFile(file, bytes, {
        mode: before && before.mode & 0o777,
        durable: true,
        temporaryName: TEMPORARY_NAME,
        confirm: () => versionOf(statOf(file)) === versionOf(before),
      });
      if (replaced) return true;
    }
    throw new MementoError("conflict", `${path} keeps changing`, "Try again when its editor has saved.");
  }

  /** An existing file is left alone. */
  create(path: string, text: string): boolean {
    return this.update(path, (existing) => (existing === undefined ? text : undefined));
  }

  move(from: string, to: string): void {
    const source = resolveInVault(this.context.vault, from);
    const target = resolveInVault(this.context.vault, to);
    const occupant = statOf(target);
    if (occupant && occupant.ino !== statOf(source)?.ino) {
      throw new MementoError("conflict", `${to} exists already`, "Choose another name.");
    }
    requireDownloaded(this.context.vault, this.inVault(target));
    keepSide(this.context, this.inVault(target), this.inVault(source));
    this.record(source);
    this.record(target);
    mkdirSync(dirname(target), { recursive: true });
    renameSync(source, target);
  }

  remove(path: string): void {
    const file = resolveInVault(this.context.vault, path);
    this.record(file);
    removeFile(file);
  }

  private record(file: string): void {
    this.change?.add(this.inVault(file));
  }

  private inVault(file: string): string {
    return relative(realPath(this.context.vault), file);
  }
}

export function withVaultLock<T>(context: Context, waitMs: number, work: () => T, take = tryLock): Promise<T> {
  return withLock(join(vaultStateFolder(context), "write.lock"), waitMs, work, take);
}

const writerFor = (context: Context): VaultWriter =>
  new VaultWriter(context, commitsTo(context) ? new PendingChange(context) : undefined);

/** This is `writeVault` for the first files of a folder that is meant to be empty. */
export function writeNewVault<T>(context: Context, work: (writer: VaultWriter) => T): Promise<T> {
  return withVaultLock(context, MINUTE_MS, () => work(writerFor(context)));
}

/**
 * `work` runs as the vault's only writer. What it writes is journalled for `commitPending`. A hook gives `hookWaitMs`.
 */
export async function writeVault<T>(
  context: Context,
  work: (writer: VaultWriter) => T,
  hookWaitMs?: number,
): Promise<T> {
  if (!statOf(context.vault)?.isDirectory()) {
    throw new MementoError(
      "no-vault",
      `There is no vault at ${context.vault}`,
      "Restore it, or run `memento install`.",
    );
  }
  checkVaultFormat(context.vault);
  const write = (): T => {
    // The disk may have gone while this waited for the lock.
    refuseEmptyMountPoint(context);
    rememberVault(context);
    return work(writerFor(context));
  };
  return withVaultLock(context, hookWaitMs ?? MINUTE_MS, write, hookWaitMs === undefined ? tryLock : tryBriefLock);
}
