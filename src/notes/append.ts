import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { redact } from "../core/redact/redact.js";
import { oneLine } from "../core/text.js";
import { findFrontmatter } from "../vault/frontmatter-block.js";
import { splitCode } from "../vault/markdown-code.js";
import { stemOf } from "../vault/paths.js";
import { findSection, lineEndOf } from "../vault/sections.js";
import { withAgentTag } from "../vault/standing-files.js";
import { type Edited, editVault } from "./edit.js";
import { findNote } from "./open-note.js";

const LIST_ITEM = /^[ \t]*(?:[-*+]|\d+[.)]) /;

/**
 * The gap is the line breaks that `before` lacks for `addition` to be its own paragraph, or the next item of a list.
 */
function gapAfter(before: string, addition: string): string {
  if (before === "") return "";
  const content = before.trimEnd();
  const continuesList = LIST_ITEM.test(addition) && LIST_ITEM.test(content.slice(content.lastIndexOf("\n") + 1));
  const present = before.slice(content.length).split("\n").length - 1;
  return "\n".repeat(Math.max(before.endsWith("\n") ? 0 : 1, (continuesList ? 1 : 2) - present));
}

function atEnd(text: string, addition: string): string {
  // Left open, a code block would swallow the addition.
  const unclosed = splitCode(text.slice(findFrontmatter(text)?.bodyStart ?? 0), true).at(-1)?.unclosed;
  const closing = unclosed ? `${text.endsWith("\n") ? "" : "\n"}${unclosed}\n` : "";
  return `${closing}${gapAfter(text + closing, addition)}${addition}\n`;
}

/**
 * `addition` goes at the end of `text`, or of a section, which is created if it is missing. No existing text changes.
 */
export function withAddition(text: string, addition: string, heading?: string): string {
  const insert = (at: number, inserted: string): string =>
    text.slice(0, at) + inserted.replace(/\r?\n/g, lineEndOf(text)) + text.slice(at);
  if (heading === undefined) return insert(text.length, atEnd(text, addition));
  const [, marks = "##", title = ""] = /^(?:(#{1,6}) )?(.*)$/.exec(heading) ?? [];
  const section = findSection(text, title);
  if (!section) return insert(text.length, atEnd(text, `${marks} ${title}\n\n${addition}`));
  if (section.end === text.length) return insert(text.length, atEnd(text, addition));
  const at = text.indexOf("\n", text.slice(0, section.end).trimEnd().length) + 1;
  return insert(at, `${gapAfter(text.slice(0, at), addition)}${addition}\n${at === section.end ? "\n" : ""}`);
}

export async function appendToNote(
  context: Context,
  reference: string,
  text: string,
  heading?: string,
): Promise<Edited> {
  const safe = redact(text);
  const addition = safe.replace(/^\s*\n/, "").trimEnd();
  if (addition === "") throw new MementoError("bad-input", "There is no text to append", "Give some.");
  const section = oneLine(redact(heading ?? "")) || undefined;
  const path = await findNote(context, reference);
  return editVault(context, (writer) => {
    writer.describe(`Append to ${stemOf(path)}`);
    if (
      !writer.update(path, (current) =>
        current === undefined ? undefined : withAgentTag(context, path, withAddition(current, addition, section)),
      )
    )
      throw new MementoError("not-found", `${path} is gone`, "Find it with `memento search`.");
    return { path, redacted: safe !== text };
  });
}
