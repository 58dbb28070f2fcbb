import matter from "gray-matter";
import { MementoError } from "../core/errors.js";
import { isObject } from "../core/files.js";
import { parseYamlDocument, yamlValue } from "../core/yaml.js";
import { findFrontmatter, readPropertyLines } from "./frontmatter-block.js";

export interface ParsedText {
  /** Every scalar is a string, so `0123` and `12:30` stay as they were typed. */
  properties: Record<string, unknown>;
  body: string;
  /** Why the block is not valid YAML, in which case it was read line by line. */
  problem?: string;
}

const engines = {
  yaml: (source: string): object => (yamlValue(parseYamlDocument(source, "failsafe")) ?? {}) as object,
  // By default gray-matter runs a `---js` block as code.
  javascript: (): never => {
    throw new Error("frontmatter is never executed");
  },
};

/** YAML can be valid and still mislead: it takes the ` #42` of an unquoted title for a comment. */
function restoreBareText(properties: Record<string, unknown>, source: string): void {
  const lines = readPropertyLines(source);
  // The same befalls `tags: #one #two`.
  if (typeof lines.tags === "string" && /^(?:[\w/-]+,? +){0,50}#\S/.test(lines.tags)) properties.tags = lines.tags;
  const byMementoVault = "source" in lines && /^\d{4}-\d\d-\d\dT\d\d:\d\d$/.test(String(lines.date));
  for (const key of ["title", "validity-context", "branch"]) {
    const [parsed, line] = [properties[key], lines[key]];
    if (typeof line !== "string") continue;
    const lostHash = typeof parsed === "string" && line.startsWith(parsed) && /^ *#\S/.test(line.slice(parsed.length));
    const lostMore = byMementoVault && typeof parsed === "string" && !/^["'|>]/.test(line) && line.includes(parsed);
    if (typeof parsed !== "string" || lostHash || lostMore) properties[key] = line;
  }
}

const LONGEST_GAP = 20;

/** The time that gray-matter takes over a run of blank lines grows with the square of their number. */
const withShortGaps = (source: string): string =>
  source.replace(/\s+/g, (gap) => {
    const lines = gap.length > LONGEST_GAP ? gap.split(/(?<=[\n\u2028\u2029])/) : [];
    return lines.length > LONGEST_GAP ? [lines[0], ...lines.slice(1 - LONGEST_GAP)].join("") : gap;
  });

export function parseFrontmatter(saved: string): ParsedText {
  // Old Mac editors end lines with a carriage return alone.
  const text = saved.replace(/\r(?!\n)/g, "\n");
  const block = findFrontmatter(text);
  if (!block) return { properties: {}, body: text };
  const body = text.slice(block.bodyStart);
  try {
    const { data } = matter(`---\n${withShortGaps(block.source.replaceAll("\r\n", "\n"))}\n---`, { engines });
    if (!isObject(data)) throw new Error("expected `key: value` lines");
    restoreBareText(data, block.source);
    return { properties: data, body };
  } catch (error) {
    const properties = readPropertyLines(block.source);
    // Prose between two horizontal rules is part of the note.
    return { properties, body: Object.keys(properties).length > 0 ? body : text, problem: (error as Error).message };
  }
}

/** For text that is about to be written: false when it has no frontmatter, and a refusal when that is broken. */
export function hasValidFrontmatter(text: string): boolean {
  const { body, problem } = parseFrontmatter(text);
  if (body.length === text.length) return false;
  if (problem === undefined) return true;
  throw new MementoError(
    "bad-input",
    `The frontmatter is not valid YAML (${problem})`,
    "Correct it; nothing was written.",
  );
}
