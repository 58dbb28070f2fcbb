import { privateSpans } from "../core/redact/redact.js";
import { replaceSpans } from "../core/redact/span.js";
import { findFrontmatter } from "../vault/frontmatter-block.js";
import { isLogseqPage } from "../vault/logseq.js";
import { type Note, parseNote, readNoteText } from "../vault/note.js";
import { withoutFoldedLines } from "../vault/project-page/own-lines.js";

/** Properties are redacted one by one, which would miss a private passage that runs over several, or on into the body. */
function withoutPrivateProperties(text: string): string {
  const bodyStart = findFrontmatter(text)?.bodyStart ?? 0;
  if (privateSpans(text.slice(0, bodyStart)).length === 0) return text;
  // A tag that is never closed, as in a title about such tags, takes no more than its property.
  const closed = privateSpans(`${text}\n`).filter(([start, end]) => start < bodyStart && end <= text.length);
  return replaceSpans(text, closed, "");
}

/**
 * The index and the vectors read a note this way before they redact it. A file that cannot be read has only its name.
 */
export function readForIndex(vault: string, path: string): Note {
  try {
    const whole = readNoteText(vault, path);
    const text = path.startsWith("projects/") ? withoutFoldedLines(whole) : whole;
    return parseNote(path, withoutPrivateProperties(text), isLogseqPage(vault, path));
  } catch (error) {
    return { ...parseNote(path, ""), problem: (error as Error).message };
  }
}
