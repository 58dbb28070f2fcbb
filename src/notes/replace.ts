import type { Context } from "../config/context.js";
import { decodeText } from "../core/decode.js";
import { MementoError } from "../core/errors.js";
import { unlessMissing } from "../core/files.js";
import { hasValidFrontmatter, parseFrontmatter } from "../vault/frontmatter.js";
import { findFrontmatter } from "../vault/frontmatter-block.js";
import { readNoteBytes } from "../vault/note-file.js";
import { stemOf } from "../vault/paths.js";
import { withAgentTag } from "../vault/standing-files.js";
import { keepCopy } from "./conflict-copy.js";
import { type Edited, editVault } from "./edit.js";
import { findNote, hashOf } from "./open-note.js";
import { inStoredForm, redactRevision } from "./revision.js";

export interface Replacement {
  /** This is called after the note has been read, so that a change during the wait is noticed. */
  readText(): Promise<string>;
  /** This is the hash of the version that the new text is based on. */
  ifMatch?: string;
}

/** Text without frontmatter replaces the body alone. A block that was broken before may stay so. */
function wholeNote(original: string, text: string): string {
  const blockOf = (note: string): string | undefined => findFrontmatter(note)?.source.replaceAll("\r\n", "\n");
  if (blockOf(text) !== undefined && (blockOf(text) === blockOf(original) || hasValidFrontmatter(text))) return text;
  const { body } = parseFrontmatter(original);
  const frontmatter = original.slice(0, original.length - body.length);
  if (frontmatter === "") return text;
  const gap = /^\r?\n/.test(body) && !/^\r?\n/.test(text) ? "\n" : "";
  return `${frontmatter}${frontmatter.endsWith("\n") ? "" : "\n"}${gap}${text}`;
}

/** If someone else changed the note first, their version stays and the new text is kept beside it. */
export async function replaceNote(
  context: Context,
  reference: string,
  replacement: Replacement,
): Promise<Edited & { hash: string }> {
  const { vault } = context;
  const path = await findNote(context, reference);
  const bytes = readNoteBytes(vault, path);
  const expected = replacement.ifMatch ?? hashOf(bytes);
  const input = await replacement.readText();
  if (input.trim() === "")
    throw new MementoError(
      "bad-input",
      "The new text is empty, so the note is left as it is",
      "To remove it, use `memento trash`.",
    );
  const original = decodeText(bytes);
  const revised = withAgentTag(context, path, wholeNote(original, input));
  const text = redactRevision(original, revised);

  const { copy, ...result } = await editVault(context, (writer) => {
    const currentHash = (): string => hashOf(unlessMissing(() => readNoteBytes(vault, path)) ?? Buffer.alloc(0));
    let isCurrent = false;
    writer.describe(`Rewrite ${stemOf(path)}`);
    writer.update(path, (stored) => {
      isCurrent = stored !== undefined && expected === hashOf(bytes) && expected === currentHash();
      return isCurrent ? inStoredForm(text, original) : undefined;
    });
    return {
      path,
      hash: currentHash(),
      redacted: text !== revised,
      copy: isCurrent ? undefined : keepCopy(writer, path, text),
    };
  });
  if (copy)
    throw new MementoError("conflict", `${path} changed since it was read`, `Your text is in ${copy}: merge the two.`);
  return result;
}
