import { readFileSync } from "node:fs";
import { join } from "node:path";
import { mayRead } from "../checkout/readable.js";
import type { Context } from "../config/context.js";
import { isExcluded } from "../config/off-switches.js";
import { decodeText } from "../core/decode.js";
import { isInside, realPath, statOf } from "../core/files.js";
import { LIMITS } from "../core/limits.js";
import { redact } from "../core/redact/redact.js";
import { cut, oneLine } from "../core/text.js";
import { contentTerms } from "../search/terms.js";
import { withoutHiddenText } from "../vault/comments.js";
import type { Reading } from "./due.js";

const FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"];
/** This file is not shared with the team, and no other agent's vendor has seen it. */
const PERSONAL_FILE = "CLAUDE.local.md";
const MOST_CHARS = { all: 12_000, line: 600 };

/**
 * The result is what the repository tells its agents, redacted. Of long files, the lines that are closest to what the
 * person repeats are kept.
 */
export function readInstructions(context: Context, { latest, repeated }: Reading): string {
  const root = [latest.project.root, ...latest.folders].find((folder) => mayRead(context, folder));
  if (!root) return "";
  const names = latest.route.agent ? FILES : [...FILES, PERSONAL_FILE];
  const files = [...new Set(names.map((name) => realPath(join(root, name))))].filter((file) => {
    const stats = isInside(realPath(root), file) && !isExcluded(context, file) ? statOf(file) : undefined;
    return stats?.isFile() && stats.size <= LIMITS.noteBytes;
  });
  const wanted = new Set(repeated.flatMap((pair) => pair.split(" ")));
  const lines = files
    .flatMap((file) => withoutHiddenText(redact(decodeText(readFileSync(file)))).split("\n"))
    .map((line) => cut(oneLine(line), MOST_CHARS.line))
    .filter(Boolean)
    .map((text) => {
      const terms = new Set(contentTerms(text));
      return { text, closeness: [...terms].filter((term) => wanted.has(term)).length / Math.sqrt(terms.size + 1) };
    });
  let chars = 0;
  const fits = ({ text }: { text: string }): boolean => {
    chars += text.length + 1;
    return chars <= MOST_CHARS.all;
  };
  const kept = new Set(lines.toSorted((a, b) => b.closeness - a.closeness).filter(fits));
  return lines.flatMap((line) => (kept.has(line) ? line.text : [])).join("\n");
}
