import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../core/decode.js";
import { listFolder, statOf } from "../core/files.js";
import { LIMITS } from "../core/limits.js";
import { privateSpans, redact } from "../core/redact/redact.js";
import { replaceSpans } from "../core/redact/span.js";
import { cut } from "../core/text.js";
import { isConflictCopy } from "../search/note-role.js";
import { withoutComments } from "../search/preview.js";
import { findFrontmatter } from "../vault/frontmatter-block.js";
import { resolveInVault } from "../vault/paths.js";
import { escapeTags } from "./frame.js";

/* These parts of a briefing are read from the files themselves, so they need no index. */

const MOST_CORE_FILES = 12;
/** Redaction reads this far past a text's cap, so that the cut never lands inside an unseen secret. */
const REDACTION_MARGIN = 12_000;

/** The text is empty when the file cannot be read, so that the rest of the briefing survives. */
export function fileText(vault: string, path: string): string {
  try {
    if (!statOf(join(vault, path))) return "";
    const file = resolveInVault(vault, path);
    const stats = statOf(file);
    return stats?.isFile() && stats.size <= LIMITS.noteBytes ? decodeText(readFileSync(file)) : "";
  } catch {
    return "";
  }
}

/** The body leaves out the file's frontmatter and comments. */
export function bodyOf(vault: string, path: string): string {
  const text = fileText(vault, path);
  // Private text goes first: its tags may sit in a comment or a heading, which are dropped.
  const shown = /<\/?private/i.test(text) ? replaceSpans(text, privateSpans(text), "") : text;
  return withoutComments(shown.slice(findFrontmatter(shown)?.bodyStart ?? 0));
}

export const safeText = (text: string, chars: number): string =>
  text && cut(escapeTags(redact(text.slice(0, chars + REDACTION_MARGIN))), chars);

/** The text leaves out blank lines, and headings that have nothing under them, as in a starter file. */
export function withoutEmptyHeadings(lines: string[]): string {
  const kept: string[] = [];
  let headings: string[] = [];
  let isCode = false;
  for (const line of lines) {
    if (/^ {0,3}(?:```|~~~)/.test(line)) isCode = !isCode;
    const marks = isCode ? undefined : /^#{1,6}(?= |$)/.exec(line)?.[0];
    if (marks) headings = [...headings.filter((heading) => heading.indexOf(" ") < marks.length), line];
    else if (line.trim() !== "") kept.push(...headings.splice(0), line.trimEnd());
  }
  return kept.join("\n");
}

/** The result is what the user wrote in the file, cut to `chars`. */
export function writtenText(vault: string, path: string, chars: number): string {
  const opening = bodyOf(vault, path).slice(0, chars + REDACTION_MARGIN);
  return safeText(withoutEmptyHeadings(opening.split(/\r?\n/)), chars);
}

/**
 * Each file of `core/` that says something appears under its name. They share `chars`, and a short one leaves more for
 * the rest.
 */
export function coreText(vault: string, chars: number, isWithheld: (path: string) => unknown): string {
  const files = listFolder(join(vault, "core"))
    .filter((name) => /^[^.].*\.md$/i.test(name) && !isConflictCopy(name) && !isWithheld(`core/${name}`))
    .sort()
    .map((name) => ({ name, text: writtenText(vault, `core/${name}`, chars) }))
    .filter(({ text }) => text !== "")
    .slice(0, MOST_CORE_FILES)
    .map(({ name, text }) => ({ text: `[core/${safeText(name, 80)}]\n${text}` }));
  let left = chars;
  for (const [place, file] of files.toSorted((a, b) => a.text.length - b.text.length).entries()) {
    file.text = cut(file.text, Math.floor(left / (files.length - place)) - 1);
    left -= file.text.length + 1;
  }
  return files.map(({ text }) => text).join("\n");
}
