import type { Context } from "../config/context.js";
import { parseNote } from "../vault/note.js";
import { homePathOf, projectOfIndex } from "../vault/paths.js";
import type { Tombstone } from "../vault/tombstones.js";
import type { Lineage } from "./lineage.js";
import { Recogniser } from "./note-marks.js";
import { LiveNotes } from "./references.js";
import { Scrubber } from "./scrubber.js";
import type { VaultFile, VaultFiles } from "./vault-files.js";

export interface Edit {
  path: string;
  /** A null result removes the file. The text is a parameter, since the file may change before the lock is taken. */
  apply(text: string): string | null;
  removes: boolean;
}

/**
 * This class works out what tombstones ask of some files, and changes nothing. Each file is tested against all
 * tombstones at once. Only a file that they would change is tested against each, and git says which of the two came
 * first.
 */
export class VaultChanges {
  /** These tombstones asked for a change. */
  readonly acting = new Set<Tombstone>();
  private readonly together: Scrubber;
  private readonly each: [Tombstone, Scrubber][];

  constructor(
    context: Context,
    tombstones: Tombstone[],
    private readonly lineage: Pick<Lineage, "isWrittenAfter">,
  ) {
    this.together = new Scrubber(context, tombstones);
    this.each = tombstones.map((tombstone) => [tombstone, new Scrubber(context, [tombstone])]);
  }

  /** Each note that must be removed maps to the tombstone that says so. */
  async condemned(files: VaultFile[]): Promise<Map<VaultFile, Tombstone>> {
    const condemned = new Map<VaultFile, Tombstone>();
    for (const file of files) {
      const recogniser = new Recogniser(file);
      for (const [tombstone, scrubber] of this.together.condemns(file, recogniser) ? this.each : []) {
        const how = scrubber.condemns(file, recogniser);
        if (!how || (how === "likely" && (await this.lineage.isWrittenAfter(file.path, tombstone)))) continue;
        condemned.set(file, tombstone);
        this.acting.add(tombstone);
      }
    }
    return condemned;
  }

  async edits(vault: VaultFiles, files: VaultFile[], removed: Set<string>): Promise<Edit[]> {
    // Whether a project's index stays decides whether the links to it do.
    const indexes = files.filter(({ path }) => projectOfIndex(path));
    const emptied = (await this.editsOf(indexes, new LiveNotes(vault, removed), removed)).filter(
      (edit) => edit.removes,
    );
    return this.editsOf(
      files,
      new LiveNotes(vault, new Set([...removed, ...emptied.map(({ path }) => path)])),
      removed,
    );
  }

  private async editsOf(files: VaultFile[], live: LiveNotes, removed: Set<string>): Promise<Edit[]> {
    const edits: Edit[] = [];
    for (const file of files) {
      if (removed.has(file.path) || this.together.scrub(file, live, false) === file.text) continue;
      const steps: [Scrubber, isLater: boolean][] = [];
      for (const [tombstone, scrubber] of this.each) {
        if (scrubber.scrub(file, live, false) === file.text) continue;
        const isLater = await this.lineage.isWrittenAfter(file.path, tombstone);
        if (isLater && scrubber.scrub(file, live, true) === file.text) continue;
        steps.push([scrubber, isLater]);
        this.acting.add(tombstone);
      }
      const apply = (current: string): string | null =>
        steps.reduce<string | null>(
          (text, [scrubber, isLater]) =>
            text === null
              ? null
              : scrubber.scrub({ ...parseNote(homePathOf(file.path), text), path: file.path, text }, live, isLater),
          current,
        );
      if (steps.length > 0) edits.push({ path: file.path, apply, removes: apply(file.text) === null });
    }
    return edits;
  }
}
