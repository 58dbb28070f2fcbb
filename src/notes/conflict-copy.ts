import { posix } from "node:path";
import { localStamp } from "../core/time.js";
import { keepSide } from "../vault/held-back.js";
import { stemOf } from "../vault/paths.js";
import type { VaultWriter } from "../vault/writer.js";

/** These names for another version of a file come in the order in which to try them. */
export function* conflictCopyPaths(path: string): Generator<string, never> {
  const extension = /\.md$/i.test(path) ? ".md" : posix.extname(path);
  const stamp = localStamp(Date.now()).replace(/[-:]/g, "").replace("T", "-");
  const name = `${path.slice(0, path.length - extension.length)}.conflict-${stamp}`;
  for (let number = 1; ; number++) yield `${name}${number === 1 ? "" : `-${number}`}${extension}`;
}

/** The other version is written beside the note, and the result is its path. */
export function keepCopy(writer: VaultWriter, path: string, text: string): string {
  writer.describe(`Keep a conflicting version of ${stemOf(path)}`);
  for (const paths = conflictCopyPaths(path); ; ) {
    const copy = paths.next().value;
    keepSide(writer.context, copy, path);
    if (writer.create(copy, text)) return copy;
  }
}
