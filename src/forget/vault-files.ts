import { lstatSync } from "node:fs";
import { join } from "node:path";
import { unlessMissing } from "../core/files.js";
import { problemText } from "../core/problem-text.js";
import { type Note, parseNote, readNoteText } from "../vault/note.js";
import { homePathOf, isDailyLog, listNotePaths, projectOfIndex } from "../vault/paths.js";
import { SNAPSHOT_PATH } from "../vault/snapshot-facts.js";

export interface VaultFile extends Note {
  text: string;
}

/** Logs, indexes and the snapshot hold lines of many sessions, so they lose lines and are not forgotten as notes. */
export const isSharedLog = (path: string): boolean =>
  isDailyLog(path) || projectOfIndex(path) !== undefined || homePathOf(path) === SNAPSHOT_PATH;

/** This covers every Markdown file of a vault and its trash. Each is read once, and only on demand. */
export class VaultFiles {
  readonly paths: string[];
  /** Each entry names a file that could not be read. */
  readonly problems: string[] = [];
  private everything: VaultFile[] | undefined;
  private readonly read = new Map<string, VaultFile | undefined>();

  /** A file whose text is the same in `earlier` is not parsed again. */
  constructor(
    private readonly vault: string,
    private readonly earlier?: VaultFiles,
  ) {
    const trashed = listNotePaths(join(vault, ".trash")).map((path) => `.trash/${path}`);
    this.paths = [...listNotePaths(vault), ...trashed].sort();
  }

  /** A symbolic link is left out: the file behind it is there by its own name. */
  changedSince(time: number): VaultFile[] {
    return this.paths.flatMap((path) => {
      const stats = unlessMissing(() => lstatSync(join(this.vault, path)));
      return stats?.isFile() && stats.ctimeMs >= time ? (this.get(path) ?? []) : [];
    });
  }

  all(): VaultFile[] {
    this.everything ??= this.changedSince(0);
    return this.everything;
  }

  get(path: string): VaultFile | undefined {
    if (!this.read.has(path)) this.read.set(path, this.open(path));
    return this.read.get(path);
  }

  private open(path: string): VaultFile | undefined {
    try {
      const text = unlessMissing(() => readNoteText(this.vault, path));
      const known = this.earlier?.read.get(path);
      if (known?.text === text) return known;
      // A note without a title goes by its name, which the trash may have numbered.
      return text === undefined ? undefined : { ...parseNote(homePathOf(path), text), path, text };
    } catch (error) {
      this.problems.push(`${path} was not looked into: ${problemText(error)}`);
      return undefined;
    }
  }
}
